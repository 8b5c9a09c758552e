"""What every sentence model shares: prediction on sentences and on raw text."""

import logging
from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, ClassVar, Self, overload

import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from cubere.catalogue import MODELS, PRECISIONS, Precision
from cubere.data import Fact, Sentence
from cubere.errors import CubeREError
from cubere.garbage import rare_collection
from cubere.network.batches import CPU_PIECES_AT_ONCE, Arrays, Batch, Integers, SentenceGroup, Window, groups, to_device
from cubere.network.devices import reporting_memory
from cubere.network.encoder import WordEncoder
from cubere.network.precision import fastest_precision, mixed_precision, use_int8
from cubere.objective import Windows
from cubere.prediction.passages import Extraction, split_text
from cubere.recipe import Recipe
from cubere.scoring import Scores, score_found
from cubere.storage.runs import ENCODER, current
from cubere.trainable import Trainable

Found = dict[Fact, float]
"""The facts predicted for a sentence, each with its confidence."""

_GAIN_BY_ROUNDED_WEIGHTS = ("cuda",)
"""A CPU is hardly faster with the encoder's weights in bfloat16, so it keeps the closer results of mixed precision."""

logger = logging.getLogger(__name__)


class Extractor(Trainable):
    """A model that finds hyper-relational facts. A subclass supplies `targets`, `loss`, `forward` and `find`."""

    family = MODELS
    measure = "F1"
    encoder_class: ClassVar[type[WordEncoder]] = WordEncoder
    fixed_shapes: ClassVar[bool] = True
    """Whether `loss` can be a CUDA graph: its shapes depend only on the group's, and it reads no value back."""
    learns_plain_facts: ClassVar[bool] = False
    gpu_pieces_at_once: ClassVar[int] = 16384

    def __init__(self, encoder: WordEncoder, *, relations: list[str], qualifiers: list[str], **settings: Any) -> None:
        super().__init__(**settings, relations=relations, qualifiers=qualifiers)
        self.encoder = encoder
        self.relations = relations
        self.qualifiers = qualifiers
        self.dropped: Counter[str] = Counter()
        """How often, and why, some of its output could not be made into a fact."""
        self._precision: Precision | None = None

    def inputs(self, group: SentenceGroup) -> Arrays:
        """Return what the model reads."""
        return group.inputs()

    def cost(self, window: Window, length: int) -> int:
        """Return the memory that training on a window takes when it is padded to a length, counted in pieces."""
        return length

    @abstractmethod
    def targets(self, group: SentenceGroup, batch: Sequence[Window]) -> Arrays:
        """Return the gold labels of one group of `batch`."""

    @abstractmethod
    def loss(self, batch: Batch) -> Tensor:
        """Return a group's share of its batch's loss."""

    @abstractmethod
    def forward(self, batch: Batch) -> Any:
        """Return the scores of a group's inputs. They stay on the device, so that the host need not wait for them."""

    @abstractmethod
    def find(self, group: SentenceGroup, scores: Any, threshold: float) -> list[Found]:
        """Return the facts in each window whose confidence, by the scores from `forward`, is at least `threshold`."""

    def row_names(self) -> dict[str, Sequence[object]]:
        """Name the rows of each layer or parameter whose shape depends on the data, as one with a row a label does."""
        return {}

    def muon_matrices(self) -> list[nn.Parameter]:
        """List the weights that take Muon's steps in place of AdamW's."""
        return []

    @torch.no_grad()
    def inherit(self, earlier: "Extractor") -> None:
        """Take the weights of a model of the same kind and encoder. A label that it lacks keeps its untrained ones."""
        ours, theirs, weights = self.row_names(), earlier.row_names(), earlier.state_dict()
        for name, parameter in self.state_dict().items():
            owner = name if name in ours else name.rpartition(".")[0]
            if owner in ours:
                for row, label in enumerate(ours[owner]):
                    if label in theirs[owner]:
                        parameter[row] = weights[name][theirs[owner].index(label)]
            else:
                parameter.copy_(weights[name])

    @classmethod
    def adapt(cls, recipe: Recipe) -> Recipe:
        """Change the common recipe to suit this model."""
        return recipe

    @classmethod
    def untrained(cls, encoder: WordEncoder, sentences: Sequence[Sentence], **settings: Any) -> Self:
        """Make a model for the labels that these sentences use."""
        facts = [fact for sentence in sentences for fact in sentence.facts]
        relations, qualifiers = sorted({fact.relation for fact in facts}), sorted({fact.qualifier for fact in facts})
        return cls(encoder, relations=relations, qualifiers=qualifiers, **settings)

    @classmethod
    def from_pretrained(
        cls, folder: str | Path, device: str | torch.device | None = None, *, precision: Precision | None = None
    ) -> Self:
        """Load a checkpoint, by default on a GPU if there is one, to predict in the device's fastest precision."""
        if precision and precision not in PRECISIONS:
            raise CubeREError(f"there is no precision {precision!r}: choose from {', '.join(PRECISIONS)}")
        model = super().from_pretrained(folder, device)
        model._precision = precision
        for encoder in model.encoders:
            if model.precision == "bfloat16" and model.device.type in _GAIN_BY_ROUNDED_WEIGHTS:
                encoder.predicts_in_bfloat16 = encoder.is_bert_like
            if model.precision == "int8":
                use_int8(encoder)
        return model

    @classmethod
    def rebuilt(cls, folder: Path, settings: dict[str, Any]) -> Self:
        return cls(cls.encoder_class(current(folder, ENCODER).resolve(), pretrained=False), **settings)

    def save_pretrained(self, folder: str | Path) -> None:
        self.encoder.save(Path(folder) / ENCODER)
        super().save_pretrained(folder)

    def objective(self, examples: Sequence[Window], recipe: Recipe) -> Windows:
        return Windows(self, examples, recipe)

    def remarks(self) -> dict[str, Any]:
        return {"dropped": dict(self.dropped)}

    @property
    def encoders(self) -> list[WordEncoder]:
        """Its own, and any further one, such as the pipeline's for its second stage."""
        return [child for child in self.children() if isinstance(child, WordEncoder)]

    @property
    def precision(self) -> Precision:
        """In which it multiplies. Only a loaded model uses int8: one in training has float32 in its place."""
        return self._precision or fastest_precision(self.device, self.encoder.width)

    @property
    def threshold(self) -> float:
        """The least confidence of a fact that is kept, unless the caller names another."""
        return float(self.settings.get("threshold", 0.0))

    @overload
    def predict(self, text: str, *, threshold: float | None = None) -> list[Extraction]: ...  # type: ignore[overload-overlap]
    @overload
    def predict(self, text: Iterable[str], *, threshold: float | None = None) -> list[list[Extraction]]: ...
    def predict(self, text: str | Iterable[str], *, threshold: float | None = None) -> Any:
        """Return the facts in a text of any length whose confidence is at least `threshold`, or those in each text."""
        texts = list(text) if isinstance(text, Iterable) and not isinstance(text, str) else [text]
        for item in texts:
            if not isinstance(item, str):
                raise CubeREError(f"predict takes a string or a list of strings, and was given {item!r:.40}")
        split = [split_text(item) for item in texts]
        found = iter(self.extract([passage.tokens for passages in split for passage in passages], threshold=threshold))
        facts = [[fact for passage in passages for fact in passage.extractions(next(found))] for passages in split]
        return facts[0] if isinstance(text, str) else facts

    @rare_collection()
    def extract(self, sentences: Sequence[Sequence[str]], *, threshold: float | None = None) -> list[Found]:
        """Return the facts in each tokenised sentence. Pass many at once: they are batched by length."""
        if any(isinstance(tokens, str) for tokens in sentences):
            raise CubeREError("extract takes a list of tokens for each sentence: give raw text to predict")
        unlabelled = [Sentence(tuple(tokens)) for tokens in sentences]
        return self.read(unlabelled, self.threshold if threshold is None else threshold)

    @torch.no_grad()
    @reporting_memory()
    def read(
        self, sentences: Sequence[Sentence], threshold: float, inputs: Callable[[SentenceGroup], Arrays] | None = None
    ) -> list[Found]:
        """Return each sentence's facts, with the best confidence that any of its windows gives them.

        `inputs` takes the place of the model's own.
        """
        self.eval()
        windows = self.encoder.windows(sentences)
        long = {window.sentence for window in windows if window.offset}
        if long:
            logger.warning("Sentences too long for the encoder, and so read in overlapping windows: %d", len(long))
        found: list[Found] = [{} for _ in sentences]
        with mixed_precision(self.device, self.precision):
            for group, by_window in self._find_in_turn(self.groups(windows), threshold, inputs or self.inputs):
                for window, facts in zip(group.windows, by_window, strict=True):
                    if window.sentence in long:
                        _keep_best(found[window.sentence], facts, window.offset)
                    else:
                        found[window.sentence] = facts
        return found

    def _find_in_turn(
        self, groups: Iterable[SentenceGroup], threshold: float, inputs: Callable[[SentenceGroup], Arrays]
    ) -> Iterator[tuple[SentenceGroup, list[Found]]]:
        """Yield each group with its facts. The next group is prepared while the device scores this one."""
        prepared = ((group, to_device(inputs(group), self.device)) for group in groups)
        upcoming = next(prepared, None)
        while upcoming:
            group, batch = upcoming
            scores = self(batch)
            upcoming = next(prepared, None)
            yield group, self.find(group, scores, threshold)
            del scores  # or two groups' scores would be in memory at once

    def groups(self, windows: Iterable[Window]) -> Iterator[SentenceGroup]:
        """Cut windows into groups of the size at which this device predicts fastest."""
        return groups(windows, budget=self.gpu_pieces_at_once if self.device.type == "cuda" else CPU_PIECES_AT_ONCE)

    def evaluate(self, gold: Sequence[Sentence]) -> Scores:
        """Score the model's predictions for these sentences against their facts."""
        return score_found(self.extract([sentence.tokens for sentence in gold]), gold, intervals=True)

    def tune(self, dev: Sequence[Sentence]) -> float:
        return score_found(self.extract([sentence.tokens for sentence in dev]), dev)["fact"]["f1"]


def facts_by_row(
    count: int,
    rows: Integers,
    spans: Integers,
    relations: Iterable[str],
    qualifiers: Iterable[str],
    confidences: NDArray[Any],
) -> list[Found]:
    """Return the facts of `count` rows, given a list of each of their parts. `spans` is (facts, 3 roles, 2 ends)."""
    heads, tails, values = (zip(starts, ends, strict=True) for starts, ends in spans.transpose(1, 2, 0).tolist())
    facts = map(Fact, heads, relations, tails, qualifiers, values)
    found: list[Found] = [{} for _ in range(count)]
    for row, fact, confidence in zip(rows.tolist(), facts, confidences.tolist(), strict=True):
        found[row][fact] = confidence
    return found


def _keep_best(kept: Found, facts: Found, offset: int) -> None:
    """Add a window's facts to those of its sentence, unless another window was surer of them."""
    for fact, confidence in facts.items():
        placed = fact.shifted(offset)
        kept[placed] = max(confidence, kept.get(placed, 0.0))
