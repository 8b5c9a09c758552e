"""Training a sentence model: from a dataset to a folder with the best checkpoint and its scores."""

import hashlib
import math
import random
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import torch
import transformers

from cubere.catalogue import DEFAULT_MODEL, PRUNING_MODELS, choose_encoder
from cubere.console import console
from cubere.data import Sentence
from cubere.errors import CubeREError, check_numbers, check_seed
from cubere.extractor import Extractor
from cubere.network.devices import reporting_memory
from cubere.recipe import choose_recipe
from cubere.scoring import Scores
from cubere.storage.runs import TrainingRun
from cubere.storage.splits import read_splits
from cubere.training.fitting import Fitted, choose_accelerator, fit
from cubere.training.trainer import Trainer

_FEWEST_EXAMPLES = 30
_FEWEST_DEV_SENTENCES = 20  # on fewer, an early epoch's lucky score would beat a trained model


class Results(Fitted):
    """The kept checkpoint's scores, None for an empty split, and how it was trained."""

    dev: Scores | None
    test: Scores | None
    encoder: str
    dropped: dict[str, int]


@reporting_memory("free some, or lower the batch size or the pruning size, or choose a smaller encoder")
def train(
    data: str | Path,
    out: str | Path,
    *,
    model: str | None = None,
    encoder: str | None = None,
    init_from: str | Path | None = None,
    epochs: int | None = None,
    batch_size: int | None = None,
    encoder_rate: float | None = None,
    head_rate: float | None = None,
    pruning: int | None = None,
    share: float = 1.0,
    seed: int = 0,
    overwrite: bool = False,
) -> Results:
    """Train on a dataset's train split, keep in `out` the checkpoint that is best on dev, and score it.

    Called again with the same data and settings, it resumes, or returns the scores if the run is over.
    A different run in `out` is replaced only with `overwrite`, once this one is finished, and
    a folder that holds no run never is.
    A `share` of the train split is drawn by the seed, and gets the recipe of the whole so that only the data differs.
    With `init_from`, training starts from the model in that folder, which also says the kind of model and its encoder.
    """
    out, splits = Path(out), read_splits(data)
    earlier = None if init_from is None else _starting_point(Path(init_from), out, model, encoder)
    model = earlier.name if earlier else model or DEFAULT_MODEL
    kind = Extractor.named(model)
    encoder = str(init_from) if earlier else choose_encoder(model, encoder)
    options = {"epochs": epochs, "batch_size": batch_size, "encoder_rate": encoder_rate, "head_rate": head_rate}
    chosen: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    settings = {} if pruning is None else {"pruning": pruning}
    if settings and model not in PRUNING_MODELS:
        raise CubeREError(f"{model} has no pruning size")
    check_numbers(**options, pruning=pruning, share=share)
    check_seed(seed)
    whole = len(splits["train"])
    splits["train"] = _draw(splits["train"], share, seed)
    digest = hashlib.sha256(repr(splits).encode()).hexdigest()
    given = {"model": model, "encoder": encoder, "seed": seed, **options, "pruning": pruning, "data": digest}
    given["init_from"] = None
    if earlier:  # by its weights, so that it may move, and may not change
        given |= {"encoder": None, "init_from": _digest_of_weights(earlier)}
    run = TrainingRun(out, given, overwrite=overwrite)
    if run.is_finished:
        return cast(Results, run.report_finished())

    accelerator = choose_accelerator(kind)
    console.print(f"Training {model} with {encoder} on {accelerator.num_processes} × {accelerator.device.type}")
    if not kind.learns_plain_facts:
        splits["train"] = _without_plain_facts(splits["train"], model)
    transformers.logging.set_verbosity_error()  # it would report each pretraining head that an encoder leaves unused
    transformers.logging.disable_progress_bar()
    torch.manual_seed(seed)
    word_encoder = earlier.encoder if earlier else kind.encoder_class(encoder)
    recipe = replace(kind.adapt(choose_recipe(whole, word_encoder.width)), **chosen)
    extractor = kind.untrained(word_encoder, splits["train"], dropout=recipe.dropout, **settings)
    if earlier:
        extractor.inherit(earlier)
        new = {*extractor.relations} - {*earlier.relations} | {*extractor.qualifiers} - {*earlier.qualifiers}
        console.print(f"Labels that are new to the model in {init_from}: {len(new)}")
    windows = word_encoder.windows(splits["train"])
    trainer = Trainer(extractor, windows, recipe, seed=seed, accelerator=accelerator)

    console.print("Sentences: " + ", ".join(f"{len(sentences):,} {split}" for split, sentences in splits.items()))
    long = {window.sentence for window in windows if window.offset}
    if long:
        seen = {(window.sentence, fact.shifted(window.offset)) for window in windows for fact in window.facts}
        lost = sum((number, fact) not in seen for number in long for fact in splits["train"][number].facts)
        console.print(f"Long sentences read in overlapping windows: {len(long)}; facts that fit in no window: {lost}")
    rare = _rare_labels(splits["train"])
    if rare:
        console.print(f"WARNING: labels with under {_FEWEST_EXAMPLES} training facts are seldom learned: {rare}")
    keep_last = len(splits["dev"]) < _FEWEST_DEV_SENTENCES
    if keep_last:
        console.print("There are too few dev sentences to choose a checkpoint by, so the last is kept")
    return cast(Results, fit(run, trainer, splits["dev"], splits["test"], keep_last=keep_last, encoder=encoder))


def _starting_point(folder: Path, out: Path, model: str | None, encoder: str | None) -> Extractor:
    """Load the model that a run starts from, unless the other options are at odds with it."""
    if encoder:
        raise CubeREError("--init-from brings its own encoder: leave out --encoder")
    if folder.resolve() == out.resolve():
        raise CubeREError("--init-from and --out must differ: a run needs its starting point to resume")
    earlier = Extractor.from_pretrained(folder, "cpu", precision="float32")  # no rounded weights, which would go stale
    if model not in (None, earlier.name):
        raise CubeREError(f"{folder} holds a {earlier.name} model, from which {model} cannot start: leave out --model")
    return earlier


def _digest_of_weights(model: Extractor) -> str:
    digest = hashlib.sha256()
    for weights in model.state_dict().values():
        digest.update(weights.contiguous().numpy().data)
    return digest.hexdigest()


def _without_plain_facts(sentences: list[Sentence], model: str) -> list[Sentence]:
    """Return the sentences with only their qualified facts, and say how many others that leaves out."""
    plain = sum(fact.is_plain for sentence in sentences for fact in sentence.facts)
    if not plain:
        return sentences
    kept = [
        Sentence(sentence.tokens, tuple(fact for fact in sentence.facts if not fact.is_plain)) for sentence in sentences
    ]
    if not any(sentence.facts for sentence in kept):
        raise CubeREError(f"no fact of train has a qualifier, and {model} learns only those that do: use --model span")
    console.print(
        f"WARNING: facts without a qualifier that {model} passes over in train: {plain:,}. "
        "Those of dev and test count as missed. --model span learns them"
    )
    return kept


def _rare_labels(sentences: list[Sentence]) -> str:
    """List the relations and qualifiers that have too few facts, with their counts."""
    facts = [fact for sentence in sentences for fact in sentence.facts]
    counts = Counter(label for fact in facts for label in {fact.relation, fact.qualifier} if label)
    return ", ".join(f"{label} ({count})" for label, count in sorted(counts.items()) if count < _FEWEST_EXAMPLES)


def _draw(sentences: list[Sentence], share: float, seed: int) -> list[Sentence]:
    """Draw a share of the sentences. With one seed, a larger share holds each smaller one."""
    if share >= 1:
        return sentences
    drawn = random.Random(seed).sample(sentences, len(sentences))[: math.ceil(share * len(sentences))]
    if not any(sentence.facts for sentence in drawn):
        raise CubeREError(f"a share of {share:g} of the train split has no facts to learn from")
    return drawn
