"""The paper's pipeline baseline: a table of triplets, then a tagger that reads the sentence and one triplet."""

from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from itertools import product
from typing import NamedTuple

import numpy as np
from torch import Tensor, nn
from torch.nn import functional

from cubere.data import Fact
from cubere.extractor import Extractor, Found
from cubere.models.cube.decoding import FIRST_RELATION, best_labels, merge_cells
from cubere.models.cube.model import PairLayer, table_head, table_rows, table_targets
from cubere.network.batches import PADDING, Arrays, Batch, Integers, SentenceGroup, Window, table_cost, to_device
from cubere.network.encoder import WordEncoder
from cubere.scoring import at_least
from cubere.text import Span

_OUTSIDE = 0
"""The tags are this, then a beginning and an inside for each qualifier."""

_TAGGER = "tagger_"
"""Starts the names of the second stage's inputs in a batch."""


class Triplet(NamedTuple):
    """The first three parts of a fact."""

    head: Span
    relation: str
    tail: Span

    @classmethod
    def of(cls, fact: Fact) -> "Triplet":
        return cls(fact.head, fact.relation, fact.tail)


class Pipeline(Extractor):
    """Two stages, each with its own encoder. They share no weights and both learn from the gold, side by side."""

    name = "pipeline"
    fixed_shapes = False

    def __init__(self, encoder: WordEncoder, *, relations: list[str], qualifiers: list[str], dropout: float) -> None:
        super().__init__(encoder, relations=relations, qualifiers=qualifiers, dropout=dropout)
        self.table = nn.Sequential(PairLayer(encoder.width, dropout), table_head(len(relations)))
        self.logit_dropout = nn.Dropout(dropout / 2)
        self.tagger_encoder = deepcopy(encoder)
        self.tagger = nn.Sequential(nn.Dropout(dropout / 4), nn.Linear(encoder.width, 1 + 2 * len(qualifiers)))

    def row_names(self) -> dict[str, Sequence[object]]:
        """Name the classes of the table, and the tags."""
        return table_rows("table.1", self.relations) | {"tagger.1": [_OUTSIDE, *product(self.qualifiers, "BI")]}

    def cost(self, window: Window, length: int) -> int:
        """Count the table, and the tagger's row for each triplet."""
        return table_cost(length) + length * len(_triplets(window))

    def targets(self, group: SentenceGroup, batch: Sequence[Window]) -> Arrays:
        """Fill the gold table, and give the tagger a row for each gold triplet."""
        asked = [(window, triplet) for window in group.windows for triplet in _triplets(window)]
        questions = [self._question(window, triplet) for window, triplet in asked] or group.windows[:1]
        longest = max(len(window.pieces) for window in questions)
        tagged = SentenceGroup(questions, len(questions), longest, group.words, facts=0)
        if group.packing:
            tagged = tagged.packed()
        tags = np.full((tagged.rows, tagged.words), PADDING)
        for row, (window, triplet) in enumerate(asked):
            tags[row, : window.words] = _OUTSIDE
            for fact in (fact for fact in window.facts if Triplet.of(fact) == triplet):
                beginning = 1 + 2 * self.qualifiers.index(fact.qualifier)
                tags[row, slice(*fact.value)] = beginning + 1
                tags[row, fact.value[0]] = beginning
        counts = np.array([(window.words**2, window.words * len(_triplets(window))) for window in batch]).sum(0)
        inputs = {_TAGGER + name: array for name, array in tagged.inputs().items()}
        return inputs | table_targets(group, self.relations) | {"tags": tags, "counts": counts.clip(min=1)}

    def loss(self, batch: Batch) -> Tensor:
        """Add the stages' cross-entropies, averaged over the whole batch's cells and words."""
        questions = {name.removeprefix(_TAGGER): batch[name] for name in batch if name.startswith(_TAGGER)}
        table, tags = self.logit_dropout(self(batch)), self.tagger(self.tagger_encoder(questions))
        table_loss, tag_loss = (
            functional.cross_entropy(logits.flatten(0, -2).float(), gold.flatten().long(), reduction="sum")
            for logits, gold in ((table, batch["table"]), (tags, batch["tags"]))
        )
        return table_loss / batch["counts"][0] + tag_loss / batch["counts"][1]

    def forward(self, batch: Batch) -> Tensor:
        """Return the first stage's table: (rows, head, tail, class), or (pairs, class) if the batch lists its pairs."""
        pair_layer, head = self.table
        table: Tensor = head(pair_layer(self.encoder(batch), batch.get("pairs")))
        return table

    def find(self, group: SentenceGroup, scores: Tensor, threshold: float) -> list[Found]:
        """Tag each predicted triplet's qualifiers. A triplet that gets none makes no fact."""
        triplets = decode_table(scores, group.lengths, self.relations)
        questions = (
            self._question(group.windows[row], triplet)._replace(sentence=number)
            for number, (row, triplet, _) in enumerate(triplets)
        )
        found: list[Found] = [{} for _ in group.windows]
        for tagged in self.groups(questions):
            best = self.tagger(self.tagger_encoder(to_device(tagged.inputs(), self.device))).float().softmax(-1).max(-1)
            for question, tags, sureness in zip(tagged.windows, best.indices.tolist(), best.values.cpu(), strict=True):
                row, triplet, confidence = triplets[question.sentence]
                for qualifier, value in decode_tags(tags[: question.words], self.qualifiers):
                    found[row][Fact(*triplet, qualifier, value)] = confidence * sureness[slice(*value)].mean().item()
        return at_least(found, threshold)

    def _question(self, window: Window, triplet: Triplet) -> Window:
        head, tail = (" ".join(window.tokens[slice(*span)]) for span in (triplet.head, triplet.tail))
        return self.encoder.followed_by(window, f"{head} | {triplet.relation} | {tail}")


def decode_table(table: Tensor, lengths: Integers, relations: list[str]) -> list[tuple[int, Triplet, float]]:
    """Make a triplet of each rectangle of adjacent relation cells, and return it with its row and confidence."""
    cells = (table.argmax(-1) >= FIRST_RELATION).nonzero().cpu().numpy()
    cells = cells[cells[:, 1:].max(1) < lengths[cells[:, 0]]]
    rows, boxes = merge_cells(np.pad(cells, ((0, 0), (0, 1))))  # a table is a cube with one value
    rectangles = boxes[:, :2]
    starts, ends = rectangles[..., 0], rectangles[..., 1]
    labels, confidences = best_labels(table, rows, starts, ends - starts, FIRST_RELATION)
    columns = rows.tolist(), rectangles.tolist(), labels.tolist(), confidences.tolist()
    return [
        (row, Triplet(tuple(head), relations[label], tuple(tail)), confidence)
        for row, (head, tail), label, confidence in zip(*columns, strict=True)
    ]


def decode_tags(tags: Iterable[int], qualifiers: list[str]) -> Iterator[tuple[str, Span]]:
    """Read BIO tags. An inside tag that continues nothing begins a value too."""
    start, beginning = 0, _OUTSIDE
    for place, tag in enumerate([*tags, _OUTSIDE]):
        if beginning != _OUTSIDE:
            if tag == beginning + 1:
                continue
            yield qualifiers[beginning // 2], (start, place)
        start, beginning = place, tag if tag == _OUTSIDE or tag % 2 else tag - 1


def _triplets(window: Window) -> list[Triplet]:
    return sorted({Triplet.of(fact) for fact in window.facts})
