"""The `cubere` command. Torch is imported only by the commands that need it."""

import json
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from itertools import islice
from pathlib import Path

from cubere.arguments import add_training_commands, count, keywords
from cubere.catalogue import DEFAULT_ENCODERS, DEFAULT_MODEL, MODELS, PAPER, PRECISIONS
from cubere.conversion import cli as conversion
from cubere.errors import CubeREError, require_training_extra
from cubere.nary.cli import add_commands
from cubere.prediction.passages import Origin, Passage, input_files, is_read_from, read_passages, split_text
from cubere.scoring import Score
from cubere.scoring import cli as scoring
from cubere.storage.files import check_output, replacing

_SENTENCES_AT_ONCE = 10_000


def main(argv: Sequence[str] | None = None) -> None:
    """Run a command. A fault that the user can mend ends in one line, with no traceback."""
    arguments = _parser().parse_args(argv)
    try:
        arguments.command(arguments)
    except BrokenPipeError:
        sys.exit(141)
    except CubeREError as error:
        sys.exit(f"cubere: {error}")
    except OSError as error:
        sys.exit(f"cubere: {error.filename}: {error.strerror}" if error.filename else f"cubere: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def _parser() -> ArgumentParser:
    parser = ArgumentParser(prog="cubere", description="Train, run and score extractors of hyper-relational facts.")
    commands = parser.add_subparsers(required=True)

    data = "a build folder, a folder with train.json, or a dataset on the Hugging Face Hub"
    by_default = "by default chosen from the size of the data and of the encoder"
    train, several, recipes = add_training_commands(commands, data=data, recipe=by_default, can_mix=True)
    train.set_defaults(command=_train)
    train.add_argument("--model", choices=MODELS, help=f"default: {DEFAULT_MODEL}")
    usual = f"default: {DEFAULT_ENCODERS[DEFAULT_MODEL]}, but the paper's for its baselines"
    train.add_argument("--encoder", metavar="NAME", help=f"a Hugging Face encoder, its folder, or '{PAPER}'; {usual}")
    train.add_argument("--init-from", type=Path, metavar="MODEL_DIR", help="start from this model; labels may differ")
    train.add_argument("--pruning", type=count, metavar="N", help="words that cubere keeps (20), or spans (10)")

    several.set_defaults(command=_compare)
    several.add_argument("--models", nargs="+", default=[*MODELS], metavar="NAME[=ENCODER]", help=" ".join(MODELS))
    several.add_argument("--prunings", nargs="+", type=count, default=[], metavar="N", help="sizes to sweep")
    several.add_argument("--shares", nargs="+", type=_share, default=[], metavar="P", help="of train, to sweep")
    several.add_argument("--gold-spans", action="store_true", help="also score span with the gold entities given")
    several.add_argument("--one-label-per-cell", action="store_true", help="reduce the gold as the paper did")

    for recipe in recipes:
        recipe.add_argument("--encoder-rate", type=float, metavar="RATE", help="the encoder's learning rate")
        recipe.add_argument("--head-rate", type=float, metavar="RATE", help="the learning rate of the layers above it")

    predict = commands.add_parser("predict", help="extract facts from text")
    predict.set_defaults(command=_predict)
    predict.add_argument("model", type=Path, help="a folder that `cubere train` wrote")
    source = predict.add_mutually_exclusive_group(required=True)
    source.add_argument("--text", help="one or more sentences")
    inputs = 'files or folders of plain text, or of JSON Lines with "text" or "tokens"'
    source.add_argument("--input", type=Path, action="extend", nargs="+", metavar="PATH", help=inputs)
    predict.add_argument("--out", type=Path, metavar="FILE", help="write JSON Lines here, instead of printing facts")
    predict.add_argument("--threshold", type=_share, help="the least confidence to keep; default: the model's own")
    predict.add_argument("--precision", choices=PRECISIONS, help="to multiply in; default: this device's fastest")

    scoring.add_arguments(commands.add_parser("score", help="score predictions against gold facts"))
    conversion.add_arguments(
        commands.add_parser("convert", help="write a split for chat models, DocRED, REBEL or StarE")
    )
    add_commands(commands.add_parser("nary", help="the same for ternary facts, which may span sentences"))
    return parser


def _train(arguments: Namespace) -> None:
    require_training_extra()
    from cubere.console import IS_FIRST_PROCESS
    from cubere.training import train

    results = train(**keywords(arguments))
    if not IS_FIRST_PROCESS:
        return
    rows: dict[str, Score] = {}
    for split, scores in (("dev", results["dev"]), ("test", results["test"])):
        if scores:
            rows |= {f"{split} fact": scores["fact"], f"{split} triplet": scores["triplet"]}
    print(f"The model of epoch {results['best_epoch']} is in {arguments.out}")
    if rows:
        print(_table(rows))
    _report_dropped(results["dropped"])


def _compare(arguments: Namespace) -> None:
    from cubere.comparison import compare, variants
    from cubere.comparison.tables import paper_tables

    chosen = variants(arguments.models, arguments.prunings, arguments.shares)
    require_training_extra()
    names = ("seeds", "overwrite", "epochs", "batch_size", "encoder_rate", "head_rate")
    runs = compare(arguments.data, arguments.out, chosen, **{name: getattr(arguments, name) for name in names})
    print(paper_tables(runs, one_label_per_cell=arguments.one_label_per_cell, gold_spans=arguments.gold_spans))


def _predict(arguments: Namespace) -> None:
    out, paths = arguments.out, arguments.input or []
    files = input_files(paths)
    check_output(out, *files)
    if out and any(is_read_from(path.resolve(), out.resolve()) for path in paths):
        raise CubeREError(f"--out must be outside the input folder, or the next run would read {out}")
    require_training_extra()
    from cubere.extractor import Extractor

    model = Extractor.from_pretrained(arguments.model, precision=arguments.precision)
    passages: Iterator[tuple[Origin, Passage]]
    if files:
        passages = (located for path in files for located in read_passages(path))
    else:
        passages = (({"line": 1}, passage) for passage in split_text(arguments.text))
    sentences = facts = 0
    with ExitStack() as stack:
        file = stack.enter_context(stack.enter_context(replacing(out)).open("w")) if out else None
        while chunk := list(islice(passages, _SENTENCES_AT_ONCE)):
            found = model.extract([passage.tokens for _, passage in chunk], threshold=arguments.threshold)
            sentences, facts = sentences + len(chunk), facts + sum(map(len, found))
            for (origin, passage), its_facts in zip(chunk, found, strict=True):
                if file:
                    print(json.dumps({**origin, **passage.to_record(its_facts)}), file=file)
                else:
                    where = f"{origin['file']}:{origin['line']}  " if len(files) > 1 else ""
                    sys.stdout.writelines(f"{where}{extraction}\n" for extraction in passage.extractions(its_facts))
    if out or not facts:
        print(f"Sentences read: {sentences:,}. Facts found: {facts:,}.", file=sys.stderr)
    _report_dropped(model.dropped)


def _report_dropped(dropped: Mapping[str, int]) -> None:
    for reason, number in dropped.items():
        print(f"Written facts that were dropped, {reason}: {number:,}", file=sys.stderr)


def _table(rows: Mapping[str, Score]) -> str:
    from cubere.console import table

    cells = [
        (name, f"{row['precision']:.3f}", f"{row['recall']:.3f}", f"{row['f1']:.3f}", f"{row['gold']:,}")
        for name, row in rows.items()
    ]
    return table([("", "precision", "recall", "F1", "gold"), *cells])


def _share(text: str) -> float:
    if not 0 <= (share := float(text)) <= 1:
        raise ArgumentTypeError(f"{text} is not between 0 and 1")
    return share
