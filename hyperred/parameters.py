"""The settings that each operation takes, from which its options, its flow's form and its signature are made."""

from collections.abc import Callable
from copy import copy
from inspect import Parameter, signature
from typing import Any, Literal, TypeVar

from pydantic import Field
from pydantic.fields import FieldInfo

from hyperred_build.settings import EXPORT_GROUPS, GROUPS, Settings
from hyperred_build.settings.groups import Group, Training
from hyperred_build.settings.types import Location, Locations

Fields = dict[str, FieldInfo]
Function = TypeVar("Function", bound=Callable[..., Any])

MIRROR = "https://dumps.wikimedia.org"
WIKIS = ("wikipedia", "wikidata")
DUMP_LAYOUTS = ("multistream", "sharded")


class Nary(Group):
    """The n-ary dataset"""

    relations: str = Field("wiki-90k", description="A TOML file of definitions, or wiki-90k, wf-20k or honours.")
    negatives: float = Field(30, description="Most tuples without a relation for each one with.")
    seed: int | None = Field(
        None, description="Seed of the negatives and of new articles' splits. The default is the build's."
    )
    split_by: Literal["article", "tuple"] = Field(
        "article", description="Keep each article to the build's split, or split tuples alone as Wiki-90k does."
    )
    parser: str = Field("en_core_web_sm", description="A trained spaCy pipeline, by name or path.")


class Extracting(Group):
    """Extraction"""

    model: Location = Field(description="A folder that training wrote.")
    out: Location = Field(description="The file to write. Its ending chooses the format.")
    input: Locations = Field([], description="Documents, as for --documents. The default is the build's own.")
    build: Location | None = Field(None, description="The build whose graph gives the ids, and is compared with.")
    new: bool = Field(False, description="Keep only what the graph lacks, or has with another value.")
    format: Literal["jsonl", "parquet", "rdf", "rdf11", "neo4j", "quickstatements"] | None = Field(
        None,
        description="The default follows from the ending: .jsonl, .parquet, .ttl, .csv or .qs. "
        "rdf11 is Turtle without RDF 1.2, for rdflib.",
    )
    min_confidence: float | None = Field(
        None, ge=0, le=1, description="The model's least confidence in a fact. The default is the model's own."
    )
    threshold: float | None = Field(
        None, ge=0, le=1, description="The verifier's least score. The default is 0.85, or 0.93 with --new."
    )
    dropped: Location | None = Field(
        None, description="A file for the facts that were left out, with the reasons: .csv, or else JSON Lines."
    )
    work: Location | None = Field(None, description="A folder in which to keep the shards for later runs.")


def _fields(*groups: type[Group]) -> Fields:
    return {name: field for group in groups for name, field in group.model_fields.items()}


def _settings(*names: str) -> Fields:
    return {name: Settings.model_fields[name] for name in names}


def _following_the_build(*names: str) -> Fields:
    fields = {name: copy(field) for name, field in _settings(*names).items()}
    for field in fields.values():
        meaning = str(field.description).partition(" The default")[0]
        field.description = f"{meaning} The default follows from the build's."
    return fields


BUILD = _fields(*GROUPS)
EXPORT = _fields(*EXPORT_GROUPS)
TRAIN = _settings("seed", *(name for name in Training.model_fields if name != "train"))
NARY = _fields(Nary) | _settings("workers", "memory", "dask")
EXTRACT = (
    _fields(Extracting)
    | _following_the_build("linker", "coref", "verify")
    | _settings("reader_base", "workers", "memory", "dask")
)


def with_keywords(fields: Fields) -> Callable[[Function], Function]:
    """Spell out a function's `**settings`, for `help` and for completion in a notebook."""

    def decorate(function: Any) -> Any:
        *own, _ = signature(function).parameters.values()
        keywords = [Parameter(name, Parameter.KEYWORD_ONLY, default=field.default) for name, field in fields.items()]
        function.__signature__ = signature(function).replace(parameters=[*own, *keywords])
        return function

    return decorate
