"""The one settings model. Each field is an option, a TOML key, a flow's parameter and a keyword of the API.

`make reference` puts a new one in the docs.
"""

import calendar
import os
import re
import tomllib
from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar, get_args, get_origin

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ByteSize,
    ConfigDict,
    Field,
    PlainSerializer,
    ValidationError,
    WrapValidator,
    model_validator,
)
from pydantic.fields import FieldInfo

from hyperred_build.engine.errors import BuildError

SAMPLE = Path(__file__).with_name("sample")
SAMPLE_FOLDER = Path("out/sample")

DEFAULTS_VARIABLE = "HYPERRED_DEFAULTS"
"""Names a TOML file of settings for every build on a machine, such as the addresses of its services."""

ONE_RUN = "one run"
"""Marks a setting that concerns one run, or one person, and that a folder therefore does not remember."""

RECIPE_TABLE = "recipe"
"""The table of a dataset's `recipe.toml` that holds what is no setting."""

_AN_OBJECT = "an object of "

PRESETS: dict[str, dict[str, Any]] = {
    "paper": {
        "linker": "spotlight-only",
        "spacy_model": "en_core_web_sm",
        "spacy_only": True,
        "coref": "corenlp-only",
        "pronouns": "paper",
        "relations": ["paper"],
        "qualifiers": ["paper"],
        "verify": "none",
        "max_per_statement": 0,
        "shared_statements": True,
        "merge_terms": True,
        "encoder": "paper",
    }
}


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str | Path) else value


def _comma_separated(values: list[str]) -> list[str]:
    return [part.strip() for value in values for part in value.split(",") if part.strip()]


def _web_address(value: str) -> str:
    if not value.lower().startswith(("http://", "https://")):
        raise ValueError("an address begins with http:// or https://")
    return value.rstrip("/")


def _last_day(value: Any) -> Any:
    """Read a year or a month as its last day, so that "after 2020" is what it says."""
    if period := re.fullmatch(r"([1-9]\d{3})(?:-(0?[1-9]|1[0-2]))?", str(value).strip()):
        year, month = int(period[1]), int(period[2] or 12)
        return date(year, month, calendar.monthrange(year, month)[1])
    if str(value).isdigit():
        raise ValueError("give a year, a month or a day, as in 2024, 2024-06 or 2024-06-30")
    return value


class OwnClass(str):
    """A user's class, as `package:Class`, or an object that was given. Of that a folder keeps only the description."""

    given: object = None

    @classmethod
    def of(cls, value: object) -> Self:
        if isinstance(value, str):
            return value if isinstance(value, cls) else cls(value.strip())
        given = value() if isinstance(value, type) else value
        described = cls(f"{_AN_OBJECT}{type(given).__module__}:{type(given).__qualname__}")
        described.given = given
        return described

    @property
    def is_an_object(self) -> bool:
        return self.startswith(_AN_OBJECT)


def _or_own_class(value: Any, choose: Callable[[Any], str]) -> str:
    is_plain = isinstance(value, str | int | float | list | dict) and ":" not in str(value)
    return choose(value) if is_plain else OwnClass.of(value)


def choices(annotation: Any) -> list[str]:
    """Return the words that a setting of this type can be."""
    parts = get_args(annotation)
    return list(parts) if get_origin(annotation) is Literal else [word for part in parts for word in choices(part)]


def shown_default(field: FieldInfo) -> str | None:
    """Return a setting's default for the help and the docs, unless it is empty or the description explains it."""
    if field.default in (None, []) or "The default" in str(field.description):
        return None
    return str(field.default)


Choice = TypeVar("Choice")
Day = Annotated[date, BeforeValidator(_last_day)]
Location = Annotated[Path, AfterValidator(lambda path: path.expanduser().absolute())]
Locations = Annotated[list[Location], BeforeValidator(_listed)]
Names = Annotated[list[str], BeforeValidator(_listed)]
Labels = Annotated[Names, AfterValidator(_comma_separated)]
Address = Annotated[str, AfterValidator(_web_address)]
OR_OWN = WrapValidator(_or_own_class)
OrOwn = Annotated[Choice, OR_OWN, PlainSerializer(str)]


class Group(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, validate_default=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _as_typed(cls, values: dict[str, Any]) -> dict[str, Any]:
        """Take a choice in any letter case, and let `--limit ""` take back what a TOML file or an earlier run set."""
        values = {name: value for name, value in values.items() if value not in ("", [""])}
        for name, field in cls.model_fields.items():
            if isinstance(value := values.get(name), str) and value.lower() in choices(field.annotation):
                values[name] = value.lower()
        return values


class Running(Group):
    """Where and how the build runs"""

    out: Location | None = Field(None, description="The build folder.")
    preset: Literal["paper"] | None = Field(None, description="Start from the paper's recipe.")
    overwrite: bool = Field(False, description="Let other inputs replace those of the folder's finished build.")
    workers: int | None = Field(None, ge=1, le=4096, description="Processes to run at once. The default is one a core.")
    memory: ByteSize = Field(
        "3GB", ge=200_000_000, le=10**15, description="Memory for SQL, which spills to disk beyond it."
    )  # type: ignore[assignment]
    dask: str | None = Field(None, description="A Dask scheduler's address. Its workers must see the same files.")


class Dumps(Group):
    """Dumps as the input"""

    wikipedia: Locations = Field(
        [], description="Wikipedia XML dump or Special:Export file, Hugging Face's Parquet copy, or a folder of them."
    )
    wikidata: Locations = Field([], description="Wikidata JSON dump, or a folder of them.")


class Live(Group):
    """Live Wikipedia and Wikidata as the input"""

    category: Names = Field([], description="Build from the articles of this category.")
    depth: int = Field(0, ge=0, description="Levels of subcategories to take as well.")
    titles: Location | None = Field(
        None, description="A file with a title or URL on each line. With --wikipedia, it chooses from the dump."
    )
    limit: int | None = Field(None, ge=1, description="Take only the first so many documents, of any corpus.")
    refresh: Annotated[bool, ONE_RUN] = Field(False, description="Fetch what has changed since the last fetch.")
    contact: Annotated[str | None, ONE_RUN] = Field(
        None, description="Your email address or URL, which Wikimedia asks of API clients."
    )
    wikipedia_api: Address = Field("https://en.wikipedia.org/w/api.php", description="Wikipedia's action API.")
    wikidata_api: Address = Field("https://www.wikidata.org/w/api.php", description="Wikidata's action API.")


class Own(Group):
    """Your own documents and graph as the input"""

    documents: Locations = Field(
        [], description="Files or folders of text, Markdown, HTML, PDF and docx, or tables with id and text."
    )
    graph: Locations = Field(
        [],
        description="A table with head, relation, tail, qualifier and value, a .toml file that describes "
        "your own tables, or an earlier build's folder.",
    )
    entities: Locations = Field([], description="A table with the id and name of the graph's entities.")
    date_order: Literal["day-first", "month-first"] | None = Field(
        None, description="How to read a date such as 03/04/2020 in the graph."
    )
    decimal_mark: Literal["point", "comma"] | None = Field(
        None, description="How to read a number such as 1,234 in the graph."
    )


class Tagging(Group):
    """Text and taggers"""

    sections: Literal["introduction", "all"] = Field(
        "introduction", description="Read each Wikipedia article's introduction, or the prose of all its sections."
    )
    plain_facts: bool = Field(
        False, description="Also keep a statement whose head and tail a sentence states without a qualifier."
    )
    templates: Location | None = Field(None, description="A TOML file with the wording of further wiki templates.")
    linker: OrOwn[Literal["embedded", "gazetteer", "spotlight", "spotlight-only"]] = Field(
        "embedded",
        description="What finds the graph's items: embedded takes the editors' links and those items' names, gazetteer "
        "all the graph's names, spotlight the editors' links and DBpedia Spotlight's, and spotlight-only "
        "the latter alone. The default is gazetteer for --documents, and else embedded.",
    )
    coref: OrOwn[Literal["rules", "corenlp", "corenlp-only", "stanza", "stanza-only", "none"]] = Field(
        "rules", description="Resolve pronouns by rules, by those and a model for the rest, or by a model alone."
    )
    pronouns: Literal["all", "paper"] = Field(
        "all", description="Use every resolved pronoun and description, or only He, She, It and They as HyperRED does."
    )
    spacy_model: str | None = Field(None, description="A trained spaCy pipeline, by name or path, to add entities.")
    spacy_only: bool = Field(False, description="Keep only the dates and numbers that --spacy-model finds.")
    spotlight_confidence: float = Field(0.5, ge=0, le=1, description="Spotlight's least confidence in a link.")
    spotlight_url: Address = Field("http://127.0.0.1:2222", description="DBpedia Spotlight's server.")
    corenlp_url: Address = Field("http://127.0.0.1:9000", description="CoreNLP's server.")
    service_requests: Annotated[int, ONE_RUN] = Field(
        2, ge=1, le=64, description="Requests that each worker keeps open to a server."
    )


class Selection(Group):
    """Selection, which `hyperred export` can change later"""

    verify: OrOwn[Literal["learned", "quick", "none"]] = Field(
        "learned",
        description="Drop unstated facts with a model that reads the sentence, with a linear one that needs no "
        "download but is only fit for Wikipedia, or not at all.",
    )
    reader_base: Location | None = Field(
        None, description="A folder with the verifier's base model, in place of a download from Hugging Face."
    )
    threshold: float = Field(
        0.7, ge=0, le=1, description="Least score to keep. A higher one gives fewer facts, and fewer wrong ones."
    )
    complete_only: bool = Field(False, description="Keep sentences with an unlabelled fact out of train too.")
    verified: bool = Field(False, description="Make dev and test of the facts that people judged correct.")
    relations: Labels = Field([], description="Keep only these relations: ids, names, or 'paper' for its 62.")
    qualifiers: Labels = Field([], description="Keep only these qualifiers: ids, names, or 'paper' for its 44.")
    min_count: int = Field(
        10, ge=1, lt=2**32, description="Fewest facts that a relation or a qualifier needs to be kept."
    )
    max_per_statement: int = Field(10, ge=0, lt=2**32, description="Most sentences for one statement. 0 is no cap.")
    max_per_label: int = Field(0, ge=0, lt=2**32, description="Most facts for one relation or qualifier. 0 is no cap.")
    negatives: float = Field(0, ge=0, le=100, description="Sentences without a fact to add for each one with facts.")
    seed: int = Field(
        0, ge=0, lt=2**32, description="Seed of training, and of the splits when they are first assigned."
    )
    split_seed: int | None = Field(
        None, ge=0, lt=2**32, description="Seed of the split, caps and negatives, if not --seed."
    )
    resplit: Annotated[bool, ONE_RUN] = Field(
        False, description="Forget which split each article is in, and assign them all again."
    )
    test_after: Day | None = Field(
        None, description="Test on the facts dated after this year or day: 2024, 2024-06-30."
    )
    splits_from: Location | None = Field(None, description="A build or published dataset whose dev and test to keep.")
    exclude: Locations = Field([], description="A published split whose sentences are to stay out of train.")
    shared_statements: bool = Field(False, description="Let a statement recur across splits, as in the paper.")
    merge_terms: bool = Field(False, description="Give a triplet one entry though it has two terms, as HyperRED does.")


class Credit(Group):
    """What the dataset card says of your own data"""

    licence: str | None = Field(None, description="The licence of your documents and graph, such as cc-by-4.0.")
    sources: str | None = Field(None, description="Where they come from and whom to credit, in a sentence or two.")


class Training(Group):
    """Training"""

    train: Annotated[bool, ONE_RUN] = Field(False, description="Train an extractor on the dataset, and score it.")
    model: Annotated[str, AfterValidator(str.lower)] = Field(
        "cubere", description="The extractor to train, such as span. `cubere train --help` lists them."
    )
    encoder: str | None = Field(
        None, description="Its Hugging Face encoder, by name or path, or paper for the paper's."
    )
    epochs: int | None = Field(None, ge=1, description="Epochs to train. The default follows from the dataset's size.")


class Settings(Training, Credit, Selection, Tagging, Running, Own, Live, Dumps):
    """Everything that decides a build."""

    @model_validator(mode="before")
    @classmethod
    def _over_its_preset(cls, values: dict[str, Any]) -> dict[str, Any]:
        values = _with_preset(values)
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


def stated_settings(config: Path | str | None, given: dict[str, Any]) -> dict[str, Any]:
    """Return what a command says, unchecked: values given directly over a TOML file's, and those over its preset's."""
    from_file = read_toml(Path(config).expanduser()) if config else {}
    values = {name.lower().replace("-", "_"): value for name, value in from_file.items() if name != RECIPE_TABLE}
    values |= {name: value for name, value in given.items() if value is not None}
    if _is_parquet(values.get("wikipedia")) and not values.get("documents"):  # whose plain text reads as documents do
        values["documents"] = values.pop("wikipedia")
    return _with_preset(values)


def _is_parquet(locations: object) -> bool:
    """Return whether a setting names only Parquet files, or folders that have those and no dump."""
    listed = _listed(locations)
    if not (listed and isinstance(listed, list | tuple)):
        return False
    paths = [Path(str(location)).expanduser() for location in listed]
    return all(
        path.suffix.lower() == ".parquet" or (any(path.glob("*.parquet")) and not any(path.glob("*.xml*")))
        for path in paths
    )


def _with_preset(values: dict[str, Any]) -> dict[str, Any]:
    """A blank preset takes back all that any preset sets."""
    blanks = {name: "" for preset in PRESETS.values() for name in preset}
    return (PRESETS | {"": blanks}).get(str(values.get("preset")).lower(), {}) | values


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise BuildError(f"{path}: {error.strerror}") from None
    except ValueError as error:
        raise BuildError(f"{path} is not TOML in UTF-8: {error}") from None


def _explain(error: Any) -> str:
    name = error["loc"][0]
    if name in ("nli_model", "nli_threshold") or (name == "verify" and str(error["input"]).lower() in ("rules", "nli")):
        return f"{name} = {error['input']!r}: the learned verifier replaced it. Leave it out, and set threshold instead"
    if error["type"] == "extra_forbidden":
        return f"there is no setting '{name}'. The settings are {', '.join(sorted(Settings.model_fields))}"
    return f"{name} = {error['input']!r}: {error['msg']}"
