"""What one extraction is asked to do, checked before any long work."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from pydantic import ValidationError

from hyperred.extraction.formats import FORMATS, format_of
from hyperred.parameters import Extracting
from hyperred_build.engine.errors import BuildError
from hyperred_build.engine.folder import BuildFolder
from hyperred_build.own.documents.files import document_files
from hyperred_build.own.graph.files import graph_files, is_a_description
from hyperred_build.pipeline import migrations
from hyperred_build.settings import Settings
from hyperred_build.settings.groups import Tagging

_THRESHOLD, _THRESHOLD_IF_NEW = 0.85, 0.93
"""The verifier learned from a graph's facts. A model's are wrong more often, above all those that the graph lacks."""


@dataclass(frozen=True)
class Request:
    asked: Extracting
    built: Settings | None  # the build's own
    settings: Settings  # for the stages, whose folder is the one for the shards

    @classmethod
    def load(cls, **given: Any) -> Self:
        """None is not given. Where nothing is, the build's linker, coreference and verifier apply."""
        given = {name: _plain(value) for name, value in given.items() if value is not None}
        try:
            asked = Extracting(**{name: given.pop(name) for name in Extracting.model_fields if name in given})
        except ValidationError as error:
            raise BuildError("; ".join(f"{fault['loc'][0]}: {fault['msg']}" for fault in error.errors())) from None
        if not (asked.input or asked.build):
            raise BuildError("Name documents with --input, or a build with --build to read its own.")
        built = _settings_of(BuildFolder(asked.build)) if asked.build else None
        work = asked.work or asked.out.with_name(f".{asked.out.name}.unfinished")
        documents = asked.input or (built and built.documents)
        settings = Settings.load(**_inherited(built, asked) | given, documents=documents, out=work)
        request = cls(asked, built, settings.model_copy(update={"threshold": _threshold(asked, settings)}))
        request._check()
        return request

    @property
    def format(self) -> str:
        return self.asked.format or format_of(self.asked.out)

    @property
    def files(self) -> list[Path]:
        return FORMATS[self.format].files(self.asked.out)

    def _check(self) -> None:
        asked = self.asked
        if not asked.build and (asked.new or self.format == "quickstatements"):
            raise BuildError(f"{'--new' if asked.new else 'QuickStatements'} needs a graph. Name a build with --build.")
        if BuildFolder(self.settings.folder).is_finished():
            raise BuildError(f"--work takes a folder of its own, and {self.settings.folder} holds a build.")
        inputs, built = list(asked.input), self.built
        if built:
            inputs += (
                *built.documents,
                *built.graph,
                *built.entities,
                *built.wikipedia,
                *built.wikidata,
                *built.exclude,
            )
        outputs = dict.fromkeys(self.files, "--out")
        if asked.dropped:
            if asked.dropped.resolve() in (path.resolve() for path in outputs):
                raise BuildError(f"--dropped needs a file of its own, and the statements go to {asked.dropped}.")
            outputs[asked.dropped] = "--dropped"
        for path, option in outputs.items():
            if path.exists() and not path.is_file():
                raise BuildError(f"{option} takes the name of a file, which {path} is not.")
            if path.exists() and any(path.samefile(file) for named in inputs for file in _files_of(named)):
                raise BuildError(f"{path} is an input, and would be replaced. Choose another {option}.")
            for kept in self._kept():
                if path.resolve().is_relative_to(kept.resolve()):
                    raise BuildError(f"{path} would lie in or replace {kept}. Choose another {option}.")

    def _kept(self) -> list[Path]:
        """Return what no output may join: a later run would read it, or clear it away."""
        kept = [*self.asked.input, self.asked.model, self.settings.folder]
        if self.asked.build:
            build = BuildFolder(self.asked.build)
            own = [build.root / name for name in ("tables", "manifest", "nary", "report.html")]
            kept += (build.dataset, build.splits, build.annotations, build.fetched, build.replies, *own)
            kept += (build.database, build.description, build.report)
        return kept


def _plain(value: object) -> object:
    """A `Build` stands for its folder."""
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _files_of(location: Path) -> list[Path]:
    """Return the files that an input stands for, as far as they still exist."""
    if not location.exists():
        return []
    try:
        if is_a_description(location):
            return [location, *(table.path for table in graph_files([location]) if table.path.exists())]
        return document_files(location)
    except BuildError:  # a folder of dumps, or a description that has since been spoilt
        return list(location.iterdir()) if location.is_dir() else [location]


def _settings_of(build: BuildFolder) -> Settings:
    return Settings(**migrations.describe(build).settings, out=build.root)


def _threshold(asked: Extracting, settings: Settings) -> float:
    """A user's own verifier has a scale of its own, so it keeps the build's threshold."""
    if settings.verify == "none":
        return 0
    if asked.threshold is not None:
        return asked.threshold
    least = _THRESHOLD_IF_NEW if asked.new else _THRESHOLD
    return max(settings.threshold, least) if settings.verify in ("learned", "quick") else settings.threshold


def _inherited(built: Settings | None, asked: Extracting) -> dict[str, Any]:
    """The editors' links are no way to link plain text. A build that verifies nothing is no reason not to here."""
    if not built:
        return {}
    inherited = {name: getattr(built, name) for name in (*Tagging.model_fields, "verify", "reader_base", "threshold")}
    if asked.input and built.linker == "embedded" and not built.documents:
        del inherited["linker"]
    if built.verify == "none":
        del inherited["verify"]
    return inherited
