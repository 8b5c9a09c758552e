"""The lower-arity model's ablation, beside a random ranking and a ranking by mention distance.

    python -m benchmarks.nary DIR U B N U+B+N --epochs 4 --batch-size 200 --rate 0.001

Prints a JSON line for each. The epoch is chosen on dev, and only that epoch is scored on test.
"""

import argparse
import copy
import json
import math
import time
from itertools import product
from pathlib import Path

import numpy as np
import torch

from cubere.nary.data import read_splits
from cubere.nary.recipe import Recipe
from cubere.nary.scoring import score
from cubere.nary.trainer import Trainer

SHUFFLES = 200


def random_ranking(split):
    """Return the mean scores of many shuffles."""
    random, labels = np.random.default_rng(0), list(split.labels.values())
    runs = [score(labels, dict.fromkeys(split.relations, random.random(len(labels)))) for _ in range(SHUFFLES)]
    by_relation = {
        relation: each
        | {"average_precision": np.mean([run["by_relation"][relation]["average_precision"] for run in runs])}
        for relation, each in runs[0]["by_relation"].items()
    }
    return {"by_relation": by_relation} | {
        mean: np.mean([run[mean] for run in runs]) for mean in ("average", "weighted")
    }


def distance_ranking(split):
    """Rank a tuple by the shortest stretch of text that has a token of each of its entities."""
    nearness = dict.fromkeys(split.labels, -math.inf)
    for example in split.examples:
        stretch = min(max(each) - min(each) for each in product(*(entity.indices for entity in example.entities)))
        nearness[example.ids] = max(nearness[example.ids], -stretch)
    return score(list(split.labels.values()), dict.fromkeys(split.relations, tuple(nearness.values())))


def trained(splits, recipe, seed, reported):
    device = "cuda" if torch.cuda.is_available() else "cpu"
    trainer = Trainer(splits["train"], recipe, seed=seed, device=device)
    model, curve, started = trainer.model, [], time.perf_counter()
    dev = model.facts(splits["dev"])
    for _ in range(recipe.epochs):
        list(trainer.epoch())
        curve.append(model.evaluate(splits["dev"], dev)["average"])
        if curve[-1] == max(curve):
            best = copy.deepcopy(model.state_dict())
    model.load_state_dict(best)
    measured = {"device": device, "steps": trainer.steps_per_epoch * recipe.epochs, "dev_by_epoch": curve}
    measured["seconds"] = time.perf_counter() - started
    return measured | {split: model.evaluate(splits[split]) for split in reported}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("rankings", nargs="+", help="random, distance, or losses such as U+B")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--dev-only", action="store_true", help="while choosing a recipe")
    options = ("epochs", "batch_size", "rate", "dimension")
    for name in options:
        default = getattr(Recipe, name)
        parser.add_argument(f"--{name.replace('_', '-')}", type=type(default), default=default)
    arguments = parser.parse_args()
    splits, reported = read_splits(arguments.data), ["dev"] if arguments.dev_only else ["dev", "test"]
    for name in arguments.rankings:
        if baseline := {"random": random_ranking, "distance": distance_ranking}.get(name):
            results = {split: baseline(splits[split]) for split in reported}
        else:
            recipe = Recipe(losses=name, **{option: getattr(arguments, option) for option in options})
            results = trained(splits, recipe, arguments.seed, reported)
        print(json.dumps({"ranking": name, **results}), flush=True)


if __name__ == "__main__":
    main()
