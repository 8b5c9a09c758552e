"""The one settings model."""

import os
from pathlib import Path
from typing import Any, Self

from pydantic import ValidationError, model_validator

from hyperred_build.engine.errors import BuildError
from hyperred_build.settings.groups import (
    ONE_RUN,
    Credit,
    Dumps,
    Group,
    Live,
    Own,
    Running,
    Selection,
    Tagging,
    Training,
)
from hyperred_build.settings.stated import stated_settings, with_preset

SAMPLE = Path(__file__).parent.with_name("sample")
SAMPLE_FOLDER = Path("out/sample")

DEFAULTS_VARIABLE = "HYPERRED_DEFAULTS"
"""Names a TOML file of settings for every build on a machine, such as the addresses of its services."""


class Settings(Training, Credit, Selection, Tagging, Running, Own, Live, Dumps):
    """Everything that decides a build."""

    @model_validator(mode="before")
    @classmethod
    def _over_its_preset(cls, values: dict[str, Any]) -> dict[str, Any]:
        values = with_preset(values)
        return values | {"linker": values.get("linker") or usual_linker(values)}

    @classmethod
    def load(cls, config: Path | str | None = None, **given: Any) -> Self:
        """Lay values given directly over a TOML file, that over its preset, and that over the machine's defaults.

        A value of None is not given.
        """
        values = stated_settings(os.environ.get(DEFAULTS_VARIABLE), {}) | stated_settings(config, given)
        try:
            settings = cls(**values)
        except ValidationError as error:
            raise BuildError("; ".join(map(_explain, error.errors()))) from None
        if sum(map(bool, (settings.wikipedia, settings.is_live, settings.documents))) > 1:
            raise BuildError("Give only one corpus: --documents, or --wikipedia, or --category.")
        if settings.wikidata and settings.graph:
            raise BuildError("Give only one graph: --graph or --wikidata.")
        return settings.with_usual_verifier()

    def or_sample(self) -> Self:
        """Return these settings, with the bundled sample as the input if they name none."""
        if self.has_input:
            return self
        out = self.out or SAMPLE_FOLDER.absolute()
        return self.model_copy(update={"wikipedia": [SAMPLE], "wikidata": [SAMPLE], "out": out}).with_usual_verifier()

    def with_usual_verifier(self) -> Self:
        """Return these settings, with the quick verifier for the sample if they name none, to keep it offline."""
        is_due = self.is_sample and "verify" not in self.model_fields_set
        return self.model_copy(update={"verify": "quick"}) if is_due else self

    def remembered(self) -> dict[str, Any]:
        """Return the settings that a folder keeps for its next run."""
        passing = {name for name, field in Settings.model_fields.items() if ONE_RUN in field.metadata}
        return self.model_dump(mode="json", exclude={*passing, *Running.model_fields})

    def recorded(self) -> dict[str, Any]:
        """Return the settings that decide the dataset."""
        undeciding = {"reader_base", *Training.model_fields}
        return {name: value for name, value in self.remembered().items() if name not in undeciding}

    @property
    def has_input(self) -> bool:
        return bool(self.wikipedia or self.wikidata or self.is_live or self.documents or self.graph or self.entities)

    @property
    def folder(self) -> Path:
        if self.out is None:
            raise BuildError("No build folder was given. Name one with --out.")
        return self.out

    @property
    def is_live(self) -> bool:
        return bool(self.category or (self.titles and not self.wikipedia))

    @property
    def fetches_wikidata(self) -> bool:
        return self.is_live and not (self.wikidata or self.graph)

    @property
    def reads_sections(self) -> bool:
        return self.sections == "all"

    @property
    def is_sample(self) -> bool:
        return [path.parts[-2:] for path in self.wikipedia] == [SAMPLE.parts[-2:]]

    @property
    def worker_count(self) -> int:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return self.workers or cores or 1


GROUPS: tuple[type[Group], ...] = Settings.__bases__[::-1]
EXPORT_GROUPS = (Selection, Credit, Training)


def usual_linker(values: dict[str, Any]) -> str:
    return "gazetteer" if values.get("documents") not in (None, "", [], [""]) else "embedded"


def _explain(error: Any) -> str:
    name = error["loc"][0]
    if name in ("nli_model", "nli_threshold") or (name == "verify" and str(error["input"]).lower() in ("rules", "nli")):
        return f"{name} = {error['input']!r}: the learned verifier replaced it. Leave it out, and set threshold instead"
    if error["type"] == "extra_forbidden":
        return f"there is no setting '{name}'. The settings are {', '.join(sorted(Settings.model_fields))}"
    return f"{name} = {error['input']!r}: {error['msg']}"
