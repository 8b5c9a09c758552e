"""The span model: keep the likeliest few spans, then score every fact that they could make."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple, Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from cubere.data import Fact, Sentence
from cubere.extractor import Extractor, Found, facts_by_row
from cubere.models.span.layers import (
    NEVER,
    FactLayer,
    Labels,
    SpanLayer,
    WordLayer,
    ranking_loss,
    sum_of_facts,
    word_shape,
)
from cubere.network.batches import Arrays, Batch, SentenceGroup, Window, pick
from cubere.network.encoder import WordEncoder
from cubere.recipe import Recipe
from cubere.scoring import at_least, best_threshold, score_found

_ENCODER_LAYERS = 3
"""That are read. The last alone is shaped by the encoder's pretraining task."""

_USUAL_THRESHOLD = 0.4
_LEAST_CONFIDENCE = 0.01
_MOST_FACTS = 64
"""In one window. No HyperRED sentence has half as many."""


class Logits(NamedTuple):
    """What the model makes of a group, of whose spans it keeps k. A span's number is start * longest + length - 1."""

    roles: Tensor
    """(rows, spans, 3): each span as a head, a tail and a value."""
    kept: Tensor
    """(rows, k): the numbers of the kept spans."""
    labels: Labels


class SpanModel(Extractor):
    """Gives every fact its own score, so entities may nest or touch, and a pair may have several relations.

    A plain fact is scored as one more triple: its qualifier is the empty label, and its tail stands in for the value.
    """

    name = "span"
    learns_plain_facts = True
    label_pairs: Tensor
    allowed: Tensor

    def __init__(
        self,
        encoder: WordEncoder,
        *,
        relations: list[str],
        qualifiers: list[str],
        pairs: list[list[str]],
        longest: int,
        dropout: float,
        pruning: int = 10,
        threshold: float = _USUAL_THRESHOLD,
    ) -> None:
        """A fact's relation and qualifier are one of `pairs`, and its spans have at most `longest` words."""
        settings = {"pairs": pairs, "longest": longest, "dropout": dropout, "pruning": pruning}
        super().__init__(encoder, relations=relations, qualifiers=qualifiers, threshold=threshold, **settings)
        self.pairs, self.longest, self.kept_spans = pairs, longest, pruning
        numbers = [(relations.index(relation), qualifiers.index(qualifier)) for relation, qualifier in pairs]
        self.register_buffer("label_pairs", torch.tensor(numbers), persistent=False)
        self.register_buffer("allowed", torch.zeros(len(relations), len(qualifiers)), persistent=False)
        self.allowed[*self.label_pairs.T] = 1
        self.word_layer = WordLayer(encoder.width, dropout)
        self.span_layer = SpanLayer(longest)
        self.fact_layer = FactLayer(len(relations), len(qualifiers), dropout)

    @classmethod
    def untrained(cls, encoder: WordEncoder, sentences: Sequence[Sentence], **settings: Any) -> Self:
        """Allow the pairs of labels and the lengths of span that these sentences have."""
        facts = [fact for sentence in sentences for fact in sentence.facts]
        pairs = sorted(map(list, {(fact.relation, fact.qualifier) for fact in facts}))
        longest = max(end - start for fact in facts for start, end in fact.spans)
        return super().untrained(encoder, sentences, pairs=pairs, longest=longest, **settings)

    def row_names(self) -> dict[str, Sequence[object]]:
        """Name the rows of the layers that score labels, and of the spans' lengths."""
        layers = dict.fromkeys(["uses.0", "uses.1", "relations"], self.relations)
        layers |= dict.fromkeys(["uses.2", "qualifiers"], self.qualifiers)
        labels: dict[str, Sequence[object]] = {f"fact_layer.{name}": rows for name, rows in layers.items()}
        return labels | {"span_layer.lengths": range(self.longest)}

    def muon_matrices(self) -> list[nn.Parameter]:
        """List the hidden layers' weights: the heads' matrices, but for those with a row for each label or class."""
        tables = ("encoder.", *self.row_names(), "word_layer.shapes", "span_layer.roles", "fact_layer.distances")
        return [
            weights for name, weights in self.named_parameters() if weights.ndim == 2 and not name.startswith(tables)
        ]

    @classmethod
    def adapt(cls, recipe: Recipe) -> Recipe:
        """Learn fast, average away the noise that this brings, and make it hard to learn names by heart."""
        fast = replace(recipe, encoder_rate=1.5 * recipe.encoder_rate, head_rate=1e-3, warmup=0.1, beta2=0.98)
        return replace(fast, averaging=0.15, dropout=0.1, masking=0.1, swapping=0.4, vocabulary_factor=0.25)

    def inputs(self, group: SentenceGroup) -> Arrays:
        """Add each word's shape, since capitals show where a name ends and many encoders cannot see them."""
        words = chain.from_iterable(window.tokens for window in group.windows)
        return group.inputs() | {"shapes": group.by_word(np.fromiter(map(word_shape, words), np.int64))}

    def targets(self, group: SentenceGroup, batch: Sequence[Window]) -> Arrays:
        """List each fact's spans and pair of labels by number, padded with -1."""
        spans, pairs = np.full((group.rows, group.facts, 3), -1), np.full((group.rows, group.facts), -1)
        for row, window in enumerate(group.windows):
            for number, fact in enumerate(window.facts):
                spans[row, number] = self._numbers(fact)
                pairs[row, number] = self.pairs.index([fact.relation, fact.qualifier])
        return {"gold_spans": spans, "gold_pairs": pairs, "sentences": np.array(len(batch))}

    def forward(self, batch: Batch) -> Logits:
        """Score the facts among the best spans or, if the batch has a mask of `given` spans, among those alone."""
        if "given" not in batch:
            return self._logits(batch, self.kept_spans)
        given = batch["given"]
        roles, kept, labels = self._logits(batch, max(self.kept_spans, int(given.sum(1).max())), given)
        real = given.gather(1, kept)
        others = ~(real[:, :, None, None] & real[:, None, :, None] & real[:, None, None, :])
        return Logits(roles, kept, labels._replace(qualifiers=labels.qualifiers.masked_fill(others[..., None], NEVER)))

    def _logits(self, batch: Batch, kept_spans: int, forced: Tensor | None = None) -> Logits:
        """Score all spans, then the facts among the best. Those `forced`, a mask over spans, count as the best."""
        words = self.word_layer(self.encoder.top_layers(batch, _ENCODER_LAYERS), batch["shapes"], batch["lengths"])
        spans, roles = self.span_layer(words, batch["lengths"])
        merit = roles.detach().logsumexp(-1)
        if forced is not None:
            merit = merit.masked_fill(forced, torch.inf)
        kept = merit.topk(min(kept_spans, merit.shape[1])).indices
        starts, extra_words = kept // self.longest, kept % self.longest
        labels = self.fact_layer(words, pick(spans, kept), pick(roles, kept), starts, starts + extra_words + 1)
        return Logits(roles, kept, labels)

    def loss(self, batch: Batch) -> Tensor:
        """Rank the gold above all else as spans in their roles, triplets and facts, and label each span by itself."""
        gold, pairs = batch["gold_spans"], batch["gold_pairs"]
        is_span = gold[..., None] == torch.arange(batch["shapes"].shape[1] * self.longest, device=self.device)
        roles, kept, labels = self._logits(batch, self.kept_spans, is_span.flatten(1, 2).any(1))
        is_kept, ranks = (gold[..., None] == kept[:, None, None]).max(-1)
        (head, tail, value), k, usable = ranks.unbind(-1), kept.shape[1], is_kept.all(-1)
        relation, qualifier = self.label_pairs[pairs.clamp(min=0)].unbind(-1)
        triplets = (head * k + tail) * len(self.relations) + relation
        uses = sum(
            pick(use, rank).gather(-1, label[..., None])[..., 0]
            for use, rank, label in zip(labels.uses, (head, tail, value), (relation, relation, qualifier), strict=True)
        )
        losses = (
            ranking_loss(roles.mT, is_span.any(1)).sum(1)
            + ranking_loss(labels.relations.flatten(1), _mark(triplets, usable, k * k * len(self.relations)))
            + self._fact_loss(labels, (head * k + tail) * k + value, pairs, usable)
            - (usable * uses).sum(1) / usable.sum(1).clamp(min=1) / 2
        )
        return losses.sum() / batch["sentences"]

    def find(self, group: SentenceGroup, scores: Logits, threshold: float) -> list[Found]:
        """Decode the scores."""
        return self.decode(scores.kept, scores.labels.relations, scores.labels.qualifiers, threshold)

    def decode(self, kept: Tensor, relations: Tensor, qualifiers: Tensor, threshold: float = 0.0) -> list[Found]:
        """Return each row's best facts that reach the threshold, without those that are variants of better ones."""
        spans, pairs, confidences = self._candidates(kept, relations, qualifiers)
        confidence = confidences.cpu().numpy().astype(np.float64)
        chosen = confidence >= max(threshold, _LEAST_CONFIDENCE)
        most = chosen.sum(1).max()
        spans, pairs, chosen = spans[:, :most], pairs[:, :most], chosen[:, :most]
        distinct = ~_variants(spans, pairs).cpu().numpy()
        for rank in range(most - 1):
            rows = np.flatnonzero(chosen[:, rank])
            chosen[rows, rank + 1 :] &= distinct[rows, rank, rank + 1 :]
        rows, ranks = chosen.nonzero()
        labels = [self.pairs[pair] for pair in pairs.cpu().numpy()[rows, ranks].tolist()]
        names = [relation for relation, _ in labels], [qualifier for _, qualifier in labels]
        found = facts_by_row(len(chosen), rows, spans.cpu().numpy()[rows, ranks], *names, confidence[rows, ranks])
        return list(map(_plain_or_qualified, found)) if "" in self.qualifiers else found

    def _candidates(self, kept: Tensor, relations: Tensor, qualifiers: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Return the spans, (rows, n, 3, 2), the pairs of labels and the confidences of each row's best facts in order.

        Only the triples of spans whose best relation and qualifier score highest are labelled.
        """
        k = kept.shape[1]
        bounds = (relations.amax(-1)[..., None] + qualifiers.amax(-1)).flatten(1)
        triples = bounds.topk(min(_MOST_FACTS, k**3)).indices
        relations, qualifiers = relations.flatten(1, 2), qualifiers.flatten(1, 3)
        scores = self._fact_logits(pick(relations, triples // k), pick(qualifiers, triples)).flatten(1)
        best, places = scores.topk(min(_MOST_FACTS, scores.shape[1]))
        triples = triples.gather(1, places // len(self.pairs))
        numbers = torch.stack([kept.gather(1, ranks) for ranks in (triples // k**2, triples // k % k, triples % k)], -1)
        starts, extra_words = numbers // self.longest, numbers % self.longest
        return torch.stack([starts, starts + extra_words + 1], -1), places % len(self.pairs), best.sigmoid()

    def tune(self, dev: Sequence[Sentence]) -> float:
        """Choose the threshold that is best on these sentences, and return their F1."""
        found = self.extract([sentence.tokens for sentence in dev], threshold=0.0)
        self.settings["threshold"] = best_threshold(found, dev, _USUAL_THRESHOLD)
        return score_found(at_least(found, self.threshold), dev)["fact"]["f1"]

    def extract_with_gold_spans(self, gold: Sequence[Sentence], dev: Sequence[Sentence]) -> list[Found]:
        """Do the easier task in which the entities are given. It has its own threshold, chosen on `dev`."""
        on_dev = self.read(dev, 0.0, self.inputs_with_gold_spans)
        return self.read(gold, best_threshold(on_dev, dev, _USUAL_THRESHOLD), self.inputs_with_gold_spans)

    def inputs_with_gold_spans(self, group: SentenceGroup) -> Arrays:
        """Add a mask of the spans that the windows' facts use."""
        given = np.zeros((group.rows, group.words * self.longest), np.bool_)
        for row, window in enumerate(group.windows):
            given[row, [number for fact in window.facts for number in self._numbers(fact) if number >= 0]] = True
        return self.inputs(group) | {"given": given}

    def _numbers(self, fact: Fact) -> list[int]:
        """Number a fact's spans. One that is too long gets -1."""
        longest, spans = self.longest, (fact.head, fact.tail, fact.tail if fact.is_plain else fact.value)
        return [start * longest + end - start - 1 if end - start <= longest else -1 for start, end in spans]

    def _fact_loss(self, labels: Labels, triples: Tensor, pairs: Tensor, usable: Tensor) -> Tensor:
        """Rank the gold facts, given as (rows, facts) numbers of triples and of pairs of labels, above all others.

        Only the gold's triples have their facts listed. The rest, being all false, count by their log-sum-exp.
        """
        k = labels.relations.shape[1]
        relations, qualifiers = labels.relations.flatten(1, 2), labels.qualifiers.flatten(1, 3)
        same = (triples[:, :, None] == triples[:, None]) & usable[:, None]
        is_first = usable & ~same.tril(-1).any(-1)
        listed = self._fact_logits(pick(relations, triples // k), pick(qualifiers, triples))
        listed = listed.masked_fill(~is_first[..., None], NEVER)
        gold = _mark(same.byte().argmax(-1) * len(self.pairs) + pairs, usable, listed[0].numel())
        rest = sum_of_facts(labels, self.allowed).flatten(1).masked_fill(_mark(triples, usable, k**3), NEVER)
        return ranking_loss(torch.cat([listed.flatten(1), rest], 1), functional.pad(gold, (0, k**3)))

    def _fact_logits(self, relations: Tensor, qualifiers: Tensor) -> Tensor:
        """Add up the logits of each allowed pair of labels."""
        relation, qualifier = (
            logits.gather(-1, labels.expand(*logits.shape[:-1], -1))
            for logits, labels in zip((relations, qualifiers), self.label_pairs.T, strict=True)
        )
        return relation + qualifier


def _plain_or_qualified(found: Found) -> Found:
    """Return the facts with each triplet either plain or qualified, as its surest fact is. They come surest first."""
    kept: Found = {}
    is_plain: dict[object, bool] = {}
    for scored, confidence in found.items():
        fact = scored if scored.qualifier else Fact(*scored.triplet)
        if is_plain.setdefault(fact.triplet, fact.is_plain) == fact.is_plain:
            kept.setdefault(fact, confidence)
    return kept


def _mark(places: Tensor, usable: Tensor, size: int) -> Tensor:
    """Turn each row's list of places into a mask."""
    mask = places.new_zeros((len(places), size + 1), dtype=torch.bool)
    return mask.scatter_(1, places.where(usable, size), True)[:, :size]


def _variants(spans: Tensor, pairs: Tensor) -> Tensor:
    """Tell which two facts of a row have the same labels, and spans that overlap in each role: (rows, n, n)."""
    starts, ends = spans.unbind(-1)
    starts_before_end = (starts[:, :, None] < ends[:, None]).all(-1)
    return starts_before_end & starts_before_end.mT & (pairs[:, :, None] == pairs[:, None])
