"""The rows that extraction's stages write. `sql/extract/extracted.sql` gives statements their published shape."""

from typing import NamedTuple

from cubere.data import NO_VALUE
from cubere.reading.traced import Stretch
from hyperred_build.records.rows import Extent, Kind


class SourceText(NamedTuple):
    """A document as it was written, and where in that its prose lies."""

    document_id: str
    text: str
    stretches: list[Stretch]


class Prediction(NamedTuple):
    """A fact as the model gives it. Extents count the tokens of its sentence."""

    document_id: str
    start: int  # of the sentence, in the prose
    head: Extent
    relation: str
    tail: Extent
    qualifier: str
    value: Extent
    confidence: float

    @property
    def is_plain(self) -> bool:
        return self.value == NO_VALUE


class Meaning(NamedTuple):
    """Some words of a document, and what they stand for."""

    kind: Kind
    value: str | None  # an item's id or a normalised value, and None if unlinked
    name: str  # an entity's name in full, or else the value
    text: str
    start: int
    end: int
    is_named: bool = True  # or it is unlinked and may be any item, as a pronoun is that nothing resolves
    units: list[str] = []  # noqa: RUF012
    rounds_from: float | None = None
    rounds_to: float | None = None
    likely_units: list[str] = []  # noqa: RUF012
    key: str | None = None  # of an entity, linked or not: the same wherever it is


class NamedProperty(NamedTuple):
    id: str | None
    name: str


class QualifierValue(NamedTuple):
    qualifier: NamedProperty
    value: Meaning


class Resolved(NamedTuple):
    """A statement, before it is compared with the graph."""

    page_id: int
    document: str
    number: int  # in its document
    head: Meaning
    relation: NamedProperty
    tail: Meaning
    qualifiers: list[QualifierValue]
    confidence: float
    sentence: str
    url: str | None
