"""The options that the commands of sentence models and of n-ary models share."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace, _ArgumentGroup, _SubParsersAction
from collections.abc import Collection
from pathlib import Path
from typing import Any


def add_training_commands(
    commands: "_SubParsersAction[ArgumentParser]", *, data: str, recipe: str, can_mix: bool = False
) -> tuple[ArgumentParser, ArgumentParser, list[_ArgumentGroup]]:
    """Add `train` and `compare`, given the help on their data and their recipe. Return them, and each one's recipe."""
    train = commands.add_parser("train", help="train a model, or resume training it")
    if can_mix:
        train.add_argument("data", nargs="+", help=f"{data}. Further ones add their train to the first's")
    else:
        train.add_argument("data", help=data)
    train.add_argument("--out", type=Path, required=True, metavar="MODEL_DIR", help="where the model goes")
    train.add_argument("--seed", type=int, default=0, metavar="N", help="default: %(default)s")

    several = commands.add_parser("compare", help="train several models and print the paper's tables, or resume that")
    several.add_argument("data", help=f"{data}, with dev and test splits")
    several.add_argument("--out", type=Path, required=True, metavar="DIR", help="where the runs go")
    several.add_argument("--seeds", type=count, default=5, metavar="N", help="how many; default: %(default)s")

    recipes = []
    for command in (train, several):
        command.add_argument("--overwrite", action="store_true", help="replace a run with other data or settings")
        group = command.add_argument_group("recipe", recipe)
        recipes.append(group)
        group.add_argument("--epochs", type=int, metavar="N", help="passes over train")
        group.add_argument("--batch-size", type=int, metavar="N", help="examples a step, over all devices")
    return train, several, recipes


def keywords(arguments: Namespace, but: Collection[str] = ()) -> dict[str, Any]:
    """Return a command's options, for the function that does its work."""
    return {name: value for name, value in vars(arguments).items() if name not in ("command", *but)}


def count(text: str) -> int:
    number = int(text)
    if number < 1:
        raise ArgumentTypeError(f"{text} is less than 1")
    return number
