"""Training several models over several seeds, for the paper's tables. Only the runs themselves import torch."""

import json
import re
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path
from typing import Any, NamedTuple, TypedDict, cast

from cubere.catalogue import PAPER, PRUNING_MODELS, check_name
from cubere.errors import CubeREError, check_numbers
from cubere.scoring import Scores, one_label_per_cell, score_found
from cubere.storage.files import write_json
from cubere.storage.runs import MEASURES
from cubere.storage.splits import read_splits

_WARM_UP_SENTENCES = 100


class Variant(NamedTuple):
    """What is trained once for each seed. None stands for the paper's encoder, and for the model's pruning size."""

    model: str
    encoder: str | None = None
    pruning: int | None = None
    share: float = 1.0

    @property
    def folder(self) -> str:
        """A name for the folder of its runs."""
        pruning = f"pruning-{self.pruning}" if self.pruning else None
        share = f"share-{self.share}" if self.share < 1 else None
        return re.sub(r"[^\w.]+", "-", " ".join(filter(None, (self.model, self.encoder, pruning, share))))


class RunMeasures(TypedDict):
    """What the tables need of one run."""

    encoder: str
    epochs: int
    parameters: int
    training_seconds: float
    peak_bytes: int
    sentences_a_second: float
    scores: dict[str, dict[str, dict[str, Scores]]]
    """By task ("text", "gold spans"), then by gold ("released", "one label a cell"), then by split."""


def variants(models: Sequence[str], prunings: Sequence[int] = (), shares: Sequence[float] = ()) -> list[Variant]:
    """Read models written as NAME or NAME=ENCODER, and add the sweeps, which change one thing at a time."""
    plain = []
    for written in models:
        name, _, encoder = written.partition("=")
        plain.append(Variant(check_name(name), encoder or None))
    prunable = [variant for variant in plain if variant.model in PRUNING_MODELS]
    pruned = [variant._replace(pruning=size) for variant in prunable for size in prunings]
    if 0 in shares:
        raise CubeREError("a share must be more than 0")
    if prunings and not pruned:
        raise CubeREError(f"only {' and '.join(PRUNING_MODELS)} have a pruning size to sweep")
    on_less_data = [variant._replace(share=share) for variant in plain for share in shares]
    return list(dict.fromkeys(plain + pruned + on_less_data))


def compare(
    data: str, out: Path, chosen: Sequence[Variant], *, seeds: int, **options: Any
) -> dict[Variant, list[RunMeasures]]:
    """Train and measure each variant with each seed, resuming whatever `out` holds. `options` go to `train`.

    Each run has a process of its own, so that its peak memory is its own.
    """
    check_numbers(seeds=seeds)
    for split, sentences in read_splits(data).items():
        if not sentences:
            raise CubeREError(f"{data} has no {split} sentences: a comparison needs train, dev and test")
    runs: dict[Variant, list[RunMeasures]] = {variant: [] for variant in chosen}
    for seed in range(seeds):
        for variant in chosen:
            folder = out / variant.folder / f"seed-{seed}"
            settings = variant._replace(encoder=variant.encoder or PAPER)._asdict()
            try:
                with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
                    measures = pool.submit(measure, data, folder, seed=seed, **settings, **options).result()
            except BrokenProcessPool:
                raise CubeREError(f"the run in {folder} was killed, perhaps for want of memory") from None
            runs[variant].append(measures)
    return runs


def measure(data: str, folder: Path, **options: Any) -> RunMeasures:
    """Train one model, unless that is done, then time its predictions and score them in every way."""
    from cubere.extractor import Extractor
    from cubere.models.span.model import SpanModel
    from cubere.training import train

    results = train(data, folder, **options)
    if (folder / MEASURES).exists():
        return cast(RunMeasures, json.loads((folder / MEASURES).read_bytes()))
    model, splits = Extractor.from_pretrained(folder), read_splits(data)
    gold = {split: splits[split] for split in ("dev", "test")}
    tokens = {split: [sentence.tokens for sentence in sentences] for split, sentences in gold.items()}
    model.extract(tokens["dev"][:_WARM_UP_SENTENCES])
    start = time.perf_counter()
    found = {"text": {split: model.extract(tokens[split]) for split in gold}}
    speed = sum(map(len, tokens.values())) / (time.perf_counter() - start)
    if isinstance(model, SpanModel):
        found["gold spans"] = {split: model.extract_with_gold_spans(gold[split], gold["dev"]) for split in gold}
    reduced = {split: [one_label_per_cell(sentence) for sentence in gold[split]] for split in gold}
    scores: dict[str, dict[str, dict[str, Scores]]] = {task: {} for task in found}
    for task, facts in found.items():
        for name, sentences in (("released", gold), ("one label a cell", reduced)):
            scores[task][name] = {split: score_found(facts[split], sentences[split]) for split in gold}
    measures = RunMeasures(
        encoder=results["encoder"],
        epochs=int(results["recipe"]["epochs"]),
        parameters=sum(parameter.numel() for parameter in model.parameters()),
        training_seconds=results["training_seconds"],
        peak_bytes=results["peak_bytes"],
        sentences_a_second=speed,
        scores=scores,
    )
    write_json(folder / MEASURES, measures)
    return measures
