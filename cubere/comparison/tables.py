"""A comparison as the paper's tables, in Markdown. Needs no torch."""

from collections.abc import Mapping, Sequence
from typing import Literal

from cubere.comparison import RunMeasures, Variant
from cubere.console import spread, table

Runs = Mapping[Variant, Sequence[RunMeasures]]

_METRICS: tuple[Literal["precision", "recall", "f1"], ...] = ("precision", "recall", "f1")


def paper_tables(runs: Runs, *, one_label_per_cell: bool = False, gold_spans: bool = False) -> str:
    """Return tables 3, 4 and 7, and figures 3 and 6 if they were swept, as means over seeds with deviations."""
    gold = "one label a cell" if one_label_per_cell else "released"

    def scores(variant: Variant, level: Literal["fact", "triplet"], split: str, task: str = "text") -> list[str]:
        by_seed = [run["scores"][task][gold][split][level] for run in runs[variant]]
        return [spread([100 * score[metric] for score in by_seed]) for metric in _METRICS]

    def named(variant: Variant, task: str = "text") -> list[str]:
        return [variant.model + ("" if task == "text" else f", given {task}"), runs[variant][0]["encoder"]]

    plain = [variant for variant in runs if variant.pruning is None and variant.share == 1]
    naming = ["Model", "Encoder"]
    dev, test = ([f"{split} {metric}" for metric in ("P", "R", "F1")] for split in ("dev", "test"))
    facts = [[*naming, "Epochs", "Seeds", "Parameters", *dev, *test]]
    triplets = [[*naming, *dev, *test]]
    costs = [[*naming, "Training, minutes", "Prediction, sentences a second", "Peak memory in training, GiB"]]
    for variant in plain:
        tasks = runs[variant][0]["scores"] if gold_spans else ["text"]
        for task in tasks:
            name, sizes = named(variant, task), _sizes(runs[variant])
            facts.append(name + sizes + scores(variant, "fact", "dev", task) + scores(variant, "fact", "test", task))
            triplets.append(name + scores(variant, "triplet", "dev", task) + scores(variant, "triplet", "test", task))
        costs.append(named(variant) + _costs(runs[variant]))
    tables = {"Table 3: whole facts": facts, "Table 4: triplets": triplets, "Table 7: cost": costs}

    pruned = [variant for variant in runs if variant.pruning]
    if pruned:
        rows = [[*named(variant), str(variant.pruning), *scores(variant, "fact", "dev")] for variant in pruned]
        tables["Figure 3: pruning"] = [[*naming, "Pruning size", *dev], *rows]
    if any(variant.share < 1 for variant in runs):
        unpruned = [variant for variant in runs if not variant.pruning]
        unpruned.sort(key=lambda variant: (named(variant), variant.share))
        rows = [[*named(variant), f"{100 * variant.share:g}%", *scores(variant, "fact", "dev")] for variant in unpruned]
        tables["Figure 6: training data"] = [[*naming, "Share", *dev], *rows]
    note = f"Scores are percentages, against the gold {'with' if one_label_per_cell else 'as'} {gold}."
    return "\n\n".join([*(f"{title}\n\n{table(rows, markdown=True)}" for title, rows in tables.items()), note])


def _sizes(runs: Sequence[RunMeasures]) -> list[str]:
    return [str(runs[0]["epochs"]), str(len(runs)), f"{runs[0]['parameters'] / 1e6:.1f}M"]


def _costs(runs: Sequence[RunMeasures]) -> list[str]:
    by_seed = [(run["training_seconds"] / 60, run["sentences_a_second"], run["peak_bytes"] / 2**30) for run in runs]
    return [spread(values) for values in zip(*by_seed, strict=True)]
