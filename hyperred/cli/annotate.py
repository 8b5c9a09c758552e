"""`hyperred annotate`: the review page, the exchange of tasks and judgements with other tools, and the refit."""

import argparse
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from hyperred_build.engine.errors import BuildError

if TYPE_CHECKING:
    from hyperred.annotation.sample import Sample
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
    page.add_argument("--port", type=int, default=4300, metavar="N", help="(default: 4300)")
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
    from hyperred.annotation.exchange import import_judgements
    from hyperred.annotation.sample import draw
    from hyperred.annotation.status import of_review
    from hyperred_build.engine.folder import BuildFolder
    from hyperred_build.pipeline.building import upgrade
    from hyperred_build.records.judgement_log import JudgementLog

    for name, number, least in (("sentences", sentences, 1), ("teach", teach, 1), ("seed", seed, 1 - 2**32)):
        if number is not None and not least <= number < 2**32:
            raise BuildError(f"--{name} must be from {least:,} to {2**32 - 1:,}.")
    if annotator is not None and not (export or imports):
        raise BuildError("--annotator goes with --export or --import. The page asks each person for a name.")
    if disputes and not export:
        raise BuildError("--disputes goes with --export. The page has a button for settling them.")
    store = JudgementLog(BuildFolder(out))
    store.folder.require_finished()
    upgrade(store.folder)
    given = {"annotators": annotators, "sentences": sentences, "seed": seed}
    stated = {name: value for name, value in given.items() if value is not None}
    if stated:
        store.remember(store.read().options._replace(**stated))

    if refit or forget_refit:
        _teach(store, forget=forget_refit)
        return
    if not (status or export or imports):
        sample = _serve(store, teach, host, port)
    else:
        if imports:
            outcomes = import_judgements(imports, store, annotator)
            print(f"Imported: {', '.join(f'{count:,} {outcome}' for outcome, count in outcomes.items())}.\n")
        sample = draw(store, teach)
        if sample.change:
            print(sample.change)
    if export:
        _export(export, sample, store, annotator, only_disputes=disputes)
    else:
        _show(of_review(sample, store, by_label=status))


def _show(parts: Iterable[str | list[Sequence[object]]]) -> None:
    from cubere.console import table

    for part in parts:
        print(part if isinstance(part, str) else f"\n{table(part)}")


def _teach(store: "JudgementLog", *, forget: bool) -> None:
    from hyperred.annotation import refit, status

    if forget:
        had_any = refit.forget(store.folder)
        print("The next export will use the shipped weights." if had_any else "This folder has no weights of its own.")
    else:
        _show(status.of_refit(refit.refit(store.folder), store))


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


def _export(path: Path, sample: "Sample", store: "JudgementLog", annotator: str | None, *, only_disputes: bool) -> None:
    from hyperred.annotation.exchange import export_questions, open_questions

    questions = open_questions(sample, store.read(), annotator)
    if only_disputes:
        questions = [question for question in questions if question.dispute]
    if not questions:
        raise BuildError(
            "No dispute is left that this person can settle."
            if only_disputes
            else "No fact of the sample is left to judge. A greater --sentences draws more."
        )
    files = export_questions(path, questions, annotator)
    disputed = sum(bool(question.dispute) for question in questions)
    print(f"{len(questions) - disputed:,} facts to judge, {disputed:,} to settle. Wrote {', '.join(map(str, files))}")
    if 0 < disputed < len(questions):
        print("The disputes come first, with their answers under 'dispute'. --disputes writes those alone.")
