"""What `import hyperred` gives. The command line and the flows only call this.

Each function imports its own work, so that a query does not wait for the pipeline.
"""

import datetime
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

from duckdb import DuckDBPyRelation

from cubere.console import redirected, table
from hyperred import parameters, summary
from hyperred.errors import Error, as_public_error
from hyperred.parameters import with_keywords
from hyperred.rows import Rows
from hyperred_build.dataset.report import Report
from hyperred_build.engine.folder import BuildFolder
from hyperred_build.engine.query import answered

if TYPE_CHECKING:
    from hyperred.extraction.run import Extracted
    from hyperred.reviewing import BuildReview
    from hyperred_build.engine.executors import Executors
    from hyperred_build.nary.dataset import NaryReport
    from hyperred_build.pipeline.comparing import BuildDiff
    from hyperred_build.wikimedia.releases import Release

Location = str | Path
Progress = bool | Callable[[str], object]
"""Whether to show progress on standard error, or a function to hand each line to, such as a logger's `info`."""


@dataclass(frozen=True, repr=False)
class Build:
    """A finished build folder. It keeps nothing open, so each call sees the folder as it then is."""

    out: Path
    notes: Sequence[str] = field(default=(), compare=False)
    """What the run that returned this inherited, and what it changed."""

    @property
    def report(self) -> Report:
        """The contents of `report.json`: the settings, each stage's counts, the splits, and the model's scores."""
        path = BuildFolder(self.out).report
        report = Report.read(path)
        if report is None:
            raise Error(f"{path} is missing, damaged or of an earlier release. `hyperred export` writes it again.")
        return report

    def sql(self, query: str, *arguments: object) -> Rows:
        """Run SQL or a named query, with values for $1, $2 and so on."""
        with self.stream(query, *arguments) as relation:
            return Rows(relation)

    @contextmanager
    def stream(self, query: str, *arguments: object) -> Iterator[DuckDBPyRelation]:
        """Provide a query as DuckDB's lazy relation, for more rows than fit in memory."""
        with as_public_error(), answered(self.out, query, arguments) as relation:
            yield relation

    @with_keywords(parameters.EXPORT)
    def export(self, *, config: Location | None = None, progress: Progress = True, **settings: Any) -> "Build":
        """Select and export the facts again, with other settings."""
        return export(self.out, config=config, progress=progress, **settings)

    @with_keywords(parameters.TRAIN)
    def train(self, *, config: Location | None = None, progress: Progress = True, **settings: Any) -> "Build":
        """Train an extractor on the dataset, and score it."""
        return train(self.out, config=config, progress=progress, **settings)

    @with_keywords(parameters.NARY)
    def nary(self, *, progress: Progress = True, **settings: Any) -> "NaryReport":
        """Make a dataset of ternary facts, which may span sentences."""
        return nary(self.out, progress=progress, **settings)

    def __fspath__(self) -> str:
        return str(self.out)

    def __repr__(self) -> str:
        return "\n\n".join(part if isinstance(part, str) else table(part) for part in self._summary())

    def _repr_html_(self) -> str:
        return "".join(
            f"<p>{escape(part)}</p>" if isinstance(part, str) else summary.html_table(part) for part in self._summary()
        )

    def _summary(self) -> list[str | summary.Table]:
        try:
            return list(summary.of_build(self.report, self.out))
        except Error as error:
            return [str(error)]


@with_keywords(parameters.BUILD)
def build(
    *,
    config: Location | None = None,
    progress: Progress = True,
    or_sample: bool = False,
    executors: "Executors | None" = None,
    **settings: Any,
) -> Build:
    """Build a dataset, or bring a build up to date. Every setting is a keyword, and wins over the TOML file `config`.

    With `or_sample`, the input is the bundled sample if neither the settings nor the folder name one.
    `executors` says where shards run, in place of `workers` and `dask`.
    """
    from hyperred.training import training_after
    from hyperred_build.engine.executors import executor_for, saying_if_idle
    from hyperred_build.pipeline import building
    from hyperred_build.pipeline.plan import Plan

    with _running(progress):
        plan = Plan.for_build(config, or_sample=or_sample, **settings)
        with (
            training_after(plan.settings),
            (executors or executor_for)(plan.settings) as execute,
            saying_if_idle(execute) as watched,
        ):
            building.build(plan, watched)
    return Build(plan.settings.folder, plan.notes)


def open(out: Location | Build) -> Build:
    """Return the finished build in a folder."""
    folder = BuildFolder(Path(out).expanduser().absolute())
    with as_public_error():
        folder.require_finished()
    return Build(folder.root)


def sql(out: Location | Build, query: str, *arguments: object) -> Rows:
    """Run SQL or a named query on a build, with values for $1, $2 and so on."""
    return open(out).sql(query, *arguments)


def diff(first: Location | Build, second: Location | Build) -> "BuildDiff":
    """Return how the second build differs from the first: settings, inputs, versions, and facts gained and lost."""
    from hyperred_build.pipeline.comparing import compare_builds

    folders = [BuildFolder(open(build).out) for build in (first, second)]
    with as_public_error():
        return compare_builds(*folders)


@with_keywords(parameters.EXPORT)
def export(
    out: Location | Build, *, config: Location | None = None, progress: Progress = True, **settings: Any
) -> Build:
    """Select and export a build's facts again, with other settings."""
    from hyperred.training import training_after
    from hyperred_build.pipeline import building
    from hyperred_build.pipeline.plan import Plan

    with _running(progress):
        plan = Plan.for_export(Path(out), config, **settings)
        with training_after(plan.settings):
            building.export(plan)
    return Build(plan.settings.folder, plan.notes)


@with_keywords(parameters.TRAIN)
def train(
    out: Location | Build, *, config: Location | None = None, progress: Progress = True, **settings: Any
) -> Build:
    """Train an extractor on a build's dataset as it is, and score it."""
    from hyperred.training import check_trainable, train_on_build
    from hyperred_build.pipeline.plan import Plan

    _refuse_others(settings, parameters.TRAIN, "Training")
    with _running(progress):
        chosen = Plan.for_export(Path(out), config, **settings).settings
        check_trainable(chosen)
        train_on_build(chosen)
    return Build(chosen.folder)


@with_keywords(parameters.NARY)
def nary(
    out: Location | Build, *, progress: Progress = True, executors: "Executors | None" = None, **settings: Any
) -> "NaryReport":
    """Make a dataset of ternary facts, which may span sentences, from a build. Return what `nary/report.json` holds."""
    from hyperred_build.engine.executors import executor_for, saying_if_idle
    from hyperred_build.nary.dataset import build_nary, load_settings

    _refuse_others(settings, parameters.NARY, "The n-ary dataset")
    with _running(progress):
        chosen = load_settings(Path(out), **settings)
        with (executors or executor_for)(chosen) as execute, saying_if_idle(execute) as watched:
            return build_nary(chosen, watched)


@with_keywords({name: field for name, field in parameters.EXTRACT.items() if name not in ("model", "out")})
def extract(
    model: Location, *, out: Location, progress: Progress = True, executors: "Executors | None" = None, **settings: Any
) -> "Extracted":
    """Write the statements that a trained model finds in the documents `input`, linked to the graph of `build`."""
    from hyperred.extraction import run
    from hyperred.extraction.request import Request
    from hyperred_build.engine.executors import executor_for

    _refuse_others(settings, parameters.EXTRACT, "Extraction")
    with _running(progress):
        request = Request.load(model=model, out=out, **settings)
        with (executors or executor_for)(request.settings) as execute:
            return run.extract(request, execute)


def review(
    out: Location | Build,
    *,
    annotators: int | None = None,
    sentences: int | None = None,
    seed: int | None = None,
    teach: int | None = None,
) -> "BuildReview":
    """Return the review of a sample of dev and test. The folder remembers `annotators`, `sentences` and `seed`.

    With `teach`, the review is of that many facts of train instead, to teach the verifier.
    """
    from hyperred.reviewing import BuildReview
    from hyperred_build.pipeline.building import upgrade
    from hyperred_build.records.judgement_log import JudgementLog

    if annotators not in (None, 1, 2):
        raise Error("--annotators must be 1 or 2.")
    for name, number, least in (("sentences", sentences, 1), ("teach", teach, 1), ("seed", seed, 1 - 2**32)):
        if number is not None and not (isinstance(number, int) and least <= number < 2**32):
            raise Error(f"--{name} must be from {least:,} to {2**32 - 1:,}.")
    given = {"annotators": annotators, "sentences": sentences, "seed": seed}
    stated = {name: value for name, value in given.items() if value is not None}
    with as_public_error():
        store = JudgementLog(BuildFolder(Path(out).expanduser()))
        store.folder.require_finished()
        upgrade(store.folder)
        if stated:
            store.remember(store.read().options._replace(**stated))
    return BuildReview(store, teach)


def download(
    out: Location,
    *,
    date: datetime.date | str | None = None,
    mirror: str = parameters.MIRROR,
    only: str | None = None,
    layout: str | None = None,
    contact: str | None = None,
    dry_run: bool = False,
    progress: Progress = True,
    announce: Callable[["Release"], object] | None = None,
) -> list["Release"]:
    """Download the latest complete dumps into a folder, or resume that. Return each one's `layout`, `day` and `files`.

    `announce` is handed each dump before any is fetched.
    """
    from hyperred_build.settings import Settings
    from hyperred_build.wikimedia.contact import usable_contact
    from hyperred_build.wikimedia.download import choose, download_releases
    from hyperred_build.wikimedia.releases import LAYOUTS, Mirror
    from hyperred_build.wikimedia.web import Client

    if not mirror.lower().startswith(("http://", "https://")):
        raise Error(f"--mirror {mirror}: an address begins with http:// or https://")
    for name, word, words in (("only", only, parameters.WIKIS), ("layout", layout, parameters.DUMP_LAYOUTS)):
        if word not in (None, *words):
            raise Error(f"--{name} must be {' or '.join(words)}.")
    try:
        until = datetime.date.fromisoformat(str(date)) if date else None
    except ValueError:
        raise Error(f"--date: '{date}' is not a date such as 2026-06-01 or 20260601") from None
    folder = Path(out).expanduser()
    layouts = [offered for offered in LAYOUTS if offered.wiki == "wikidata" or layout in (None, offered.name)]
    with _running(progress), closing(Client(usable_contact(Settings.load(contact=contact).contact))) as client:
        source = Mirror(client, mirror.rstrip("/"))
        releases = [
            choose(source, [offered for offered in layouts if offered.wiki == wiki], until, folder)
            for wiki in ([only] if only else parameters.WIKIS)
        ]
        if announce:
            for release in releases:
                announce(release)
        if not dry_run:
            download_releases(client, releases, folder)
    return releases


def _refuse_others(settings: dict[str, Any], fields: parameters.Fields, what: str) -> None:
    others = sorted(settings.keys() - fields.keys())
    if others:
        raise Error(f"{what} has no setting '{others[0]}'. Its settings are {', '.join(fields)}.")


@contextmanager
def _running(progress: Progress) -> Iterator[None]:
    with as_public_error(), redirected(progress):
        yield
