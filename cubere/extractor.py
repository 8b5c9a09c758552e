"""What every model shares: its checkpoint, and prediction on sentences and on raw text."""

import json
import logging
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar, Self

import torch
from safetensors import SafetensorError
from safetensors.torch import load_model, save_model
from torch import Tensor, nn

from cubere.batches import CPU_PIECES_AT_ONCE, Arrays, Batch, Group, Window, groups, mixed_precision, to_device
from cubere.data import Fact, Sentence
from cubere.encoder import WordEncoder
from cubere.errors import CubeREError, first_line
from cubere.files import replacing, write_json
from cubere.models import model_class
from cubere.passages import Extraction, split_text
from cubere.scoring import Scores, score

FORMAT_VERSION = 1
DESCRIPTION, WEIGHTS, ENCODER = CHECKPOINT_FILES = ("cubere.json", "model.safetensors", "encoder")

Found = dict[Fact, float]
"""The facts predicted for a sentence, each with its confidence."""

_GPU_PIECES_AT_ONCE = 16384

logger = logging.getLogger(__name__)


class Extractor(nn.Module, ABC):
    """A model that finds hyper-relational facts. A subclass supplies `targets`, `loss` and `find`."""

    name: ClassVar[str]
    default_encoder: ClassVar[str]

    def __init__(self, encoder: WordEncoder, *, relations: list[str], qualifiers: list[str], **settings: Any) -> None:
        """Remember the labels and the subclass's other keyword arguments, from which a checkpoint rebuilds it."""
        super().__init__()
        self.encoder = encoder
        self.relations = relations
        self.qualifiers = qualifiers
        self.settings = {**settings, "relations": relations, "qualifiers": qualifiers}

    @abstractmethod
    def targets(self, group: Group, batch: Sequence[Window]) -> Arrays:
        """Return the gold labels of one group of `batch`, in shapes that depend only on the group's own."""

    @abstractmethod
    def loss(self, batch: Batch) -> Tensor:
        """Return a group's share of its batch's loss. This becomes a CUDA graph, so it must not read values back."""

    @abstractmethod
    def find(self, batch: Batch) -> list[Found]:
        """Return the facts in each row."""

    @classmethod
    def untrained(cls, encoder: WordEncoder, sentences: Sequence[Sentence], **settings: Any) -> Self:
        """Make a model for the labels that these sentences use."""
        facts = [fact for sentence in sentences for fact in sentence.facts]
        relations, qualifiers = sorted({fact.relation for fact in facts}), sorted({fact.qualifier for fact in facts})
        return cls(encoder, relations=relations, qualifiers=qualifiers, **settings)

    @staticmethod
    def from_pretrained(folder: str | Path, device: str | torch.device | None = None) -> "Extractor":
        """Load a checkpoint of any model, by default on a GPU if there is one."""
        folder = Path(folder)
        if not (folder / DESCRIPTION).is_file():
            raise CubeREError(f"{folder} is not a model: it has no {DESCRIPTION}")
        try:
            description = json.loads((folder / DESCRIPTION).read_bytes())
            if (version := description["format_version"]) != FORMAT_VERSION:
                raise CubeREError(f"{folder} has checkpoint format {version}, but this release reads {FORMAT_VERSION}")
            encoder = WordEncoder(folder.resolve() / ENCODER, pretrained=False)
            model = model_class(description["model"])(encoder, **description["settings"])
            load_model(model, folder / WEIGHTS)
        except (KeyError, TypeError, ValueError, RuntimeError, OSError, SafetensorError) as error:
            raise CubeREError(f"the model in {folder} is damaged: {first_line(error)}") from None
        return model.to(device or torch.accelerator.current_accelerator(check_available=True) or "cpu").eval()

    def save_pretrained(self, folder: str | Path) -> None:
        """Write all that prediction needs, as safetensors and JSON."""
        folder = Path(folder)
        self.encoder.save(folder / ENCODER)
        with replacing(folder / WEIGHTS) as partial:
            save_model(self, str(partial))
        description = {"format_version": FORMAT_VERSION, "model": self.name, "settings": self.settings}
        write_json(folder / DESCRIPTION, description)

    @property
    def device(self) -> torch.device:
        """Where the weights are."""
        return next(self.parameters()).device

    def predict(self, text: str, *, threshold: float = 0.0) -> list[Extraction]:
        """Return the facts in a text of any length whose confidence is at least `threshold`."""
        passages = split_text(text)
        found = self.extract([passage.tokens for passage in passages], threshold=threshold)
        return [fact for passage, facts in zip(passages, found, strict=True) for fact in passage.extractions(facts)]

    @torch.no_grad()
    def extract(self, sentences: Sequence[Sequence[str]], *, threshold: float = 0.0) -> list[Found]:
        """Return the facts in each tokenised sentence. Pass many at once: they are batched by length."""
        self.eval()
        windows = self.encoder.windows([Sentence(tuple(tokens)) for tokens in sentences])
        if long := {window.sentence for window in windows if window.offset}:
            logger.warning("Sentences too long for the encoder, and so read in overlapping windows: %d", len(long))
        found: list[Found] = [{} for _ in sentences]
        budget = _GPU_PIECES_AT_ONCE if self.device.type == "cuda" else CPU_PIECES_AT_ONCE
        with mixed_precision(self.device):
            for group in groups(windows, budget=budget):
                for window, facts in zip(group.windows, self.find(to_device(group.inputs(), self.device)), strict=True):
                    kept = found[window.sentence]
                    for fact, confidence in facts.items():
                        if confidence >= kept.get(placed := fact.shifted(window.offset), threshold):
                            kept[placed] = confidence
        return found

    def evaluate(self, gold: Sequence[Sentence]) -> Scores:
        """Score the model's predictions for these sentences against their facts."""
        found = self.extract([sentence.tokens for sentence in gold])
        predicted = [Sentence(sentence.tokens, tuple(facts)) for sentence, facts in zip(gold, found, strict=True)]
        return score(predicted, gold)
