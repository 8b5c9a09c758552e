"""Training an n-ary model: its data and its recipe, handed to the trainer that all models share."""

import hashlib
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, Self, cast

import msgspec
import torch

from cubere.console import console
from cubere.errors import CubeREError, check_seed
from cubere.nary.data import Split, read_splits
from cubere.nary.models.ranker import Ranker
from cubere.nary.recipe import DEFAULT_PRESET, OPTIONS, choose_recipe
from cubere.nary.scoring import RankingScores
from cubere.nary.vocabulary import Vectors, count_words, read_glove
from cubere.network.devices import reporting_memory
from cubere.storage.runs import TrainingRun
from cubere.training.fitting import Fitted, choose_accelerator, fit
from cubere.training.trainer import Trainer


class RankerResults(Fitted):
    """The kept checkpoint's scores, None for a split without positives, and how it was trained."""

    dev: RankingScores | None
    test: RankingScores | None


class Data(NamedTuple):
    """A dataset and its word vectors, which several runs may share."""

    splits: dict[str, Split]
    vectors: Vectors
    hashes: dict[str, str]

    @classmethod
    def read(cls, folder: Path, glove: Path | None = None) -> Self:
        splits = read_splits(folder)
        if len(set(splits["train"].labels.values())) < 2:
            raise CubeREError("the training data needs tuples of a relation, and others to tell them from")
        vectors = read_glove(glove, count_words(splits.values())) if glove else {}
        hashes = {
            "data": hashlib.sha256(b"".join(map(msgspec.msgpack.encode, splits.values()))).hexdigest(),
            "glove": hashlib.sha256(b"".join(map(bytes, vectors.values()))).hexdigest(),
        }
        return cls(splits, vectors, hashes)


@reporting_memory("free some, or lower the batch size, the negatives or the dimension")
def train(
    data: Data,
    out: Path,
    *,
    model: str,
    preset: str = DEFAULT_PRESET,
    seed: int = 0,
    overwrite: bool = False,
    **options: Any,
) -> RankerResults:
    """Keep in `out` the epoch with the best mean average precision on dev, and score it."""
    check_seed(seed)
    kind: type[Ranker[Any, Any]] = Ranker.named(model)
    recipe = choose_recipe(model, preset, **options)
    given = {name: getattr(recipe, name, None) for name in OPTIONS}
    given |= {"preset": None if preset == DEFAULT_PRESET else preset, **data.hashes}
    run = TrainingRun(out, {"model": model, "seed": seed, **given}, overwrite=overwrite)
    if run.is_finished:
        return cast(RankerResults, run.report_finished())

    accelerator = choose_accelerator(kind)
    if accelerator.num_processes > 1:
        raise CubeREError("the n-ary models train on one device")
    if data.vectors:
        recipe = replace(recipe, word_dimension=len(next(iter(data.vectors.values()))))
    examples = kind.training_data(data.splits)
    torch.manual_seed(seed)
    ranker = kind.untrained(examples, recipe, data.vectors)
    ranker.start_from(data.vectors)
    console.print(f"Training {model} on {accelerator.device.type}")
    console.print("Tuples: " + ", ".join(f"{len(split.labels):,} {name}" for name, split in data.splits.items()))
    pretrained = len(data.vectors.keys() & ranker.words)
    console.print(f"Words: {len(ranker.words):,}, of which {pretrained:,} have pretrained vectors")
    dev, test = (ranker.prepare(data.splits[name]) if data.splits[name].relations else None for name in ("dev", "test"))
    return cast(
        RankerResults, fit(run, Trainer(ranker, examples, recipe, seed=seed, accelerator=accelerator), dev, test)
    )
