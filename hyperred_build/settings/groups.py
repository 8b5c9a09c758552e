"""Every setting, in the groups of the help. Each is an option, a TOML key, a flow's parameter and a keyword.

`make reference` puts a new one in the docs.
"""

from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    ByteSize,
    ConfigDict,
    Field,
    model_validator,
)
from pydantic.fields import FieldInfo

from hyperred_build.settings.types import Address, Day, Labels, Location, Locations, Names, OrOwn, choices

ONE_RUN = "one run"
"""Marks a setting that concerns one run, or one person, and that a folder therefore does not remember."""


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


def shown_default(field: FieldInfo) -> str | None:
    """Return a setting's default for the help and the docs, unless it is empty or the description explains it."""
    if field.default in (None, []) or "The default" in str(field.description):
        return None
    return str(field.default)
