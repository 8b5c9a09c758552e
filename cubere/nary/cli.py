"""The `cubere nary` commands. Each imports its own work, so that `--help` starts at once."""

import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cubere.arguments import add_training_commands, keywords
from cubere.catalogue import NARY_MODELS
from cubere.errors import CubeREError, require_training_extra
from cubere.nary.recipe import DEFAULT_PRESET, OPTIONS, PRESETS, choose_recipe
from cubere.storage.files import check_output, replacing

if TYPE_CHECKING:
    from cubere.nary.scoring import RankingScores

_DATA = "a build folder, or a folder with the files of Wiki-90k or WF-20k"


def add_commands(parser: ArgumentParser) -> None:
    commands = parser.add_subparsers(required=True)
    train, several, recipes = add_training_commands(commands, data=_DATA, recipe="by default the preset's")
    train.set_defaults(command=_train)
    train.add_argument("--model", choices=NARY_MODELS, default="lower-arity", help="default: %(default)s")
    several.set_defaults(command=_compare)
    several.add_argument("--models", nargs="+", choices=NARY_MODELS, default=[*NARY_MODELS], help="default: all")
    several.add_argument("--ablation", action="store_true", help="also train the eight variants of table 7")
    for command, recipe in zip((train, several), recipes, strict=True):
        command.add_argument("--glove", type=Path, metavar="FILE", help="word vectors to start from, as GloVe's text")
        recipe.add_argument("--preset", choices=PRESETS, default=DEFAULT_PRESET, help="default: %(default)s")
        recipe.add_argument("--rate", type=float, metavar="RATE", help="the learning rate")
        recipe.add_argument("--dimension", type=int, metavar="N", help="of states, and of words without --glove")
    recipe = recipes[0]
    recipe.add_argument("--negatives", type=int, metavar="K", help="how many each fact is set against")
    recipe.add_argument(
        "--losses", metavar="U+B+N", help="which of lower-arity's unary, binary and n-ary losses to use"
    )
    recipe.add_argument("--fixed-weights", action="store_const", const=True, help="keep its nine weights equal")

    predict = commands.add_parser("predict", help="score each tuple of a file for each relation")
    predict.set_defaults(command=_predict)
    predict.add_argument("model", type=Path, help="a folder that `cubere nary train` wrote")
    predict.add_argument("--input", type=Path, required=True, metavar="FILE", help="examples; labels are not read")
    predict.add_argument("--out", type=Path, metavar="FILE", help="write the JSON Lines here, instead of printing them")

    scoring = commands.add_parser("score", help="report the average precision of predictions")
    scoring.set_defaults(command=_score)
    scoring.add_argument("predicted", type=Path, help="JSON Lines, as `cubere nary predict` writes")
    scoring.add_argument("gold", type=Path, help="labelled examples")
    scoring.add_argument("--json", action="store_true", help="print the scores as JSON")


def _train(arguments: Namespace) -> None:
    choose_recipe(arguments.model, **{name: getattr(arguments, name) for name in OPTIONS})  # before the long reading
    require_training_extra()
    from cubere.nary.training import Data, train

    results = train(Data.read(Path(arguments.data), arguments.glove), **keywords(arguments, but=("data", "glove")))
    print(f"The model of epoch {results['best_epoch']} is in {arguments.out}")
    for split, scores in (("dev", results["dev"]), ("test", results["test"])):
        if scores:
            print(f"\n{_table(split, scores)}")


def _compare(arguments: Namespace) -> None:
    require_training_extra()
    from cubere.nary.comparison import compare
    from cubere.nary.training import Data

    print(compare(Data.read(Path(arguments.data), arguments.glove), **keywords(arguments, but=("data", "glove"))))


def _predict(arguments: Namespace) -> None:
    source, out = arguments.input, arguments.out
    check_output(out, source)
    require_training_extra()
    import msgspec

    from cubere.nary.data import read_split
    from cubere.nary.models.ranker import Ranker
    from cubere.nary.scoring import TuplePrediction
    from cubere.network.devices import reporting_memory

    split = read_split(source)
    if not split.examples:
        raise CubeREError(f"{source} has no examples")
    with reporting_memory():
        model: Ranker[Any, Any] = Ranker.from_pretrained(arguments.model)
        rows = zip(*model.rank(model.prepare(split)).values(), strict=True)
    mentions = {example.ids: [entity.mention for entity in example.entities] for example in split.examples}
    lines = msgspec.json.Encoder().encode_lines(
        TuplePrediction(entities=ids, mentions=mentions[ids], scores=dict(zip(model.relations, scores, strict=True)))
        for ids, scores in zip(split.labels, rows, strict=True)
    )
    if out:
        with replacing(out) as partial:
            partial.write_bytes(lines)
        print(f"Tuples scored: {len(split.labels):,}", file=sys.stderr)
    else:
        sys.stdout.buffer.write(lines)


def _score(arguments: Namespace) -> None:
    from cubere.nary.data import read_split
    from cubere.nary.scoring import score_file

    scores = score_file(arguments.predicted, read_split(arguments.gold).labels)
    if not scores:
        raise CubeREError(f"{arguments.gold} has no tuple with a relation")
    print(json.dumps(scores, indent=2) if arguments.json else _table("relation", scores))


def _table(title: str, scores: "RankingScores") -> str:
    from cubere.console import table

    rows = [(title, "average precision", "positives")]
    for name, relation in scores["by_relation"].items():
        rows.append((name, f"{relation['average_precision']:.3f}", f"{relation['positives']:,}"))
    return table([*rows, ("average", f"{scores['average']:.3f}"), ("weighted", f"{scores['weighted']:.3f}")])
