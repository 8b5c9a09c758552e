"""The one settings model behind the command line, the TOML file and the flow's parameters."""

import os
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ByteSize, ConfigDict, Field, ValidationError

from cubere.models import DEFAULT_MODEL, MODELS
from hyperred_build.errors import BuildError

SAMPLE = Path(__file__).with_name("sample")


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str | Path) else value


def _comma_separated(values: list[str]) -> list[str]:
    return [part.strip() for value in values for part in value.split(",") if part.strip()]


Location = Annotated[Path, AfterValidator(lambda path: path.expanduser().absolute())]
Locations = Annotated[list[Location], BeforeValidator(_listed)]
Labels = Annotated[list[str], BeforeValidator(_listed), AfterValidator(_comma_separated)]


class _Group(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, validate_default=True)


class Training(_Group):
    """The settings of the extractor that is trained on a build."""

    model: str = Field(DEFAULT_MODEL, description=f"The extractor to train: {', '.join(MODELS)}.")
    encoder: str | None = Field(None, description="Its Hugging Face encoder, by name or path.")
    epochs: int | None = Field(None, ge=1, description="Epochs to train. The default follows from the dataset's size.")


class Selection(_Group):
    """The settings that `hyperred export` can change without reading the dumps again."""

    min_count: int = Field(10, ge=1, description="Fewest facts that a relation or a qualifier needs to be kept.")
    relations: Labels = Field([], description="Keep only these relations: ids, names, or 'paper' for its 62.")
    qualifiers: Labels = Field([], description="Keep only these qualifiers: ids, names, or 'paper' for its 44.")
    seed: int = Field(0, ge=0, lt=2**32, description="Seed of the split, and of training.")


class Settings(Training, Selection):
    """Everything that decides a build."""

    wikipedia: Locations = Field([], description="Wikipedia XML dump, or a folder of them.")
    wikidata: Locations = Field([], description="Wikidata JSON dump, or a folder of them.")
    out: Location | None = Field(None, description="The build folder.")
    linker: Literal["embedded"] = Field("embedded", description="The entity linker.")
    coref: Literal["rules", "none"] = Field("rules", description="How pronouns are resolved.")
    spacy_model: str | None = Field(None, description="A trained spaCy pipeline, by name or path, to add entities.")
    train: bool = Field(False, description="Train an extractor on the dataset, and score it.")
    workers: int | None = Field(None, ge=1, description="Processes to run at once. The default is one a core.")
    memory: ByteSize = Field("3GB", ge=200_000_000, description="Memory for SQL, which spills to disk beyond it.")  # type: ignore[assignment]

    @property
    def folder(self) -> Path:
        if self.out is None:
            raise BuildError("No build folder was given. Name one with --out.")
        return self.out

    @property
    def is_sample(self) -> bool:
        return [path.parts[-2:] for path in self.wikipedia] == [SAMPLE.parts[-2:]]

    @property
    def worker_count(self) -> int:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return self.workers or cores or 1

    @classmethod
    def load(cls, config: Path | str | None = None, **given: Any) -> Self:
        """Combine a TOML file with values given directly, which win. A value of None is not given."""
        try:
            return cls(**_combined(config, given))
        except ValidationError as error:
            raise BuildError("; ".join(map(_explain, error.errors()))) from None

    def reselected(self, config: Path | None = None, **given: Any) -> Self:
        """Return these settings with another selection. A TOML file's other settings are a build's, and are ignored."""
        fixed = type(self).model_fields.keys() - Selection.model_fields.keys()
        changes = {name: value for name, value in _combined(config, given).items() if name not in fixed}
        return self.load(**self.model_dump() | changes)

    def recorded(self) -> dict[str, Any]:
        """Return the settings that decide the dataset."""
        return self.model_dump(mode="json", exclude={"out", "workers", "memory", "train", *Training.model_fields})

    def or_sample(self) -> Self:
        """Return these settings, with the bundled sample as the input if they name none."""
        if self.wikipedia or self.wikidata:
            return self
        out = self.out or Path("out/sample").absolute()
        return self.model_copy(update={"wikipedia": [SAMPLE], "wikidata": [SAMPLE], "out": out})


def _combined(config: Path | str | None, given: dict[str, Any]) -> dict[str, Any]:
    from_file = _read_config(Path(config).expanduser()) if config else {}
    return from_file | {name: value for name, value in given.items() if value is not None}


def _read_config(path: Path) -> dict[str, Any]:
    try:
        values = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise BuildError(f"{path}: {error.strerror}") from None
    except ValueError as error:
        raise BuildError(f"{path} is not TOML in UTF-8: {error}") from None
    return {name.lower().replace("-", "_"): value for name, value in values.items()}


def _explain(error: Any) -> str:
    name = error["loc"][0]
    if error["type"] == "extra_forbidden":
        return f"there is no setting '{name}'. The settings are {', '.join(sorted(Settings.model_fields))}"
    return f"{name} = {error['input']!r}: {error['msg']}"
