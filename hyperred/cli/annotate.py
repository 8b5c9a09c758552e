"""`hyperred annotate`: the review page, the exchange of tasks and judgements with other tools, and the refit."""

import argparse
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import hyperred
from hyperred_build.engine.errors import BuildError

if TYPE_CHECKING:
    from hyperred.annotation.sample import Sample
    from hyperred.reviewing import ExportedTasks
    from hyperred_build.records.judgement_log import JudgementLog

TOKEN_VARIABLE = "HYPERRED_TOKEN"
TEACHING_FACTS = 200


def add_options(parser: argparse.ArgumentParser) -> None:
    sample = parser.add_argument_group("The sample, which the folder remembers")
    sample.add_argument(
        "--annotators",
        type=int,
        choices=(1, 2),
        help="People who judge each fact. 1 is for working alone. (default: 2)",
    )
    sample.add_argument("--sentences", type=int, metavar="N", help="Sentences to draw. (default: 1000)")
    sample.add_argument("--seed", type=int, metavar="N", help="Seed of the draw. (default: 0)")

    page = parser.add_argument_group("The review page")
    page.add_argument(
        "--teach",
        type=int,
        nargs="?",
        const=TEACHING_FACTS,
        metavar="N",
        help=f"Instead of the sample, N random facts of train, to teach the verifier. (default: {TEACHING_FACTS})",
    )
    page.add_argument("--port", type=int, default=4300, metavar="N", help="The page's port. (default: 4300)")
    page.add_argument(
        "--host",
        default="127.0.0.1",
        metavar="ADDRESS",
        help=f"Beyond loopback the page needs a token, which is ${TOKEN_VARIABLE} or a new one. (default: 127.0.0.1)",
    )

    other = parser.add_argument_group("Instead of the page")
    action = other.add_mutually_exclusive_group()
    action.add_argument("--status", action="store_true", help="Print progress, flags, agreement, precision and recall.")
    action.add_argument(
        "--export", type=Path, metavar="FILE", help="Write the unsettled facts: .csv, or .json for Label Studio."
    )
    action.add_argument(
        "--import", dest="imports", action="extend", nargs="+", type=Path, metavar="FILE", help="Read judgements back."
    )
    action.add_argument("--refit", action="store_true", help="Refit the verifier to the judgements of train.")
    action.add_argument("--forget-refit", action="store_true", help="Return to the verifier's shipped weights.")
    other.add_argument("--disputes", action="store_true", help="Export only the facts on which annotators disagree.")
    other.add_argument("--annotator", metavar="NAME", help="Whose the exported or imported file is.")


def annotate(
    out: Path,
    annotators: int | None,
    sentences: int | None,
    seed: int | None,
    teach: int | None,
    host: str,
    port: int,
    status: bool,
    export: Path | None,
    imports: list[Path] | None,
    refit: bool,
    forget_refit: bool,
    disputes: bool,
    annotator: str | None,
) -> None:
    """Review a sample of dev and test, or teach the verifier."""
    from hyperred.annotation.sample import draw
    from hyperred.annotation.status import of_refit, of_review

    if annotator is not None and not (export or imports):
        raise BuildError("--annotator goes with --export or --import. The page asks each person for a name.")
    if disputes and not export:
        raise BuildError("--disputes goes with --export. The page has a button for settling them.")
    review = hyperred.review(out, annotators=annotators, sentences=sentences, seed=seed, teach=teach)
    store = review.store

    if imports:
        outcomes = review.import_judgements(*imports, annotator=annotator)
        print(f"Imported: {', '.join(f'{count:,} {outcome}' for outcome, count in outcomes.items())}.\n")
    if refit:
        _show(of_refit(review.refit(), store))
    elif forget_refit:
        had_any = review.forget_refit()
        print("The next export will use the shipped weights." if had_any else "This folder has no weights of its own.")
    elif export:
        _show_exported(review.export_tasks(export, annotator=annotator, disputes=disputes))
    elif status or imports:
        sample = draw(store, teach)
        if sample.change:
            print(sample.change)
        _show(of_review(sample, store, by_label=status))
    else:
        _show(of_review(_serve(store, teach, host, port), store, by_label=False))


def _show(parts: Iterable[str | list[Sequence[object]]]) -> None:
    from cubere.console import table

    for part in parts:
        print(part if isinstance(part, str) else f"\n{table(part)}")


def _serve(store: "JudgementLog", teach: int | None, host: str, port: int) -> "Sample":
    from hyperred.annotation.review import Review
    from hyperred.annotation.server import serve

    review = Review(store, teach)

    def announce(address: str) -> None:
        sample = review.sample
        facts = sum(len(sentence.tasks) for sentence in sample.aligned)
        lines = [f"{facts:,} facts in {len(sample.aligned):,} sentences to judge at {address}", sample.change]
        print(*filter(None, lines), "Each sentence is saved as you leave it. Ctrl-C stops.", sep="\n", flush=True)

    with suppress(KeyboardInterrupt):
        serve(review, host, port, os.environ.get(TOKEN_VARIABLE), announce)
    print()
    return review.sample


def _show_exported(tasks: "ExportedTasks") -> None:
    if tasks.change:
        print(tasks.change)
    print(f"{tasks.to_judge:,} facts to judge, {tasks.to_settle:,} to settle. Wrote {', '.join(map(str, tasks.files))}")
    if tasks.to_judge and tasks.to_settle:
        print("The disputes come first, with their answers under 'dispute'. --disputes writes those alone.")
