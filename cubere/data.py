"""HyperRED's JSON Lines format: one sentence a line, with its facts. Needs no torch."""

import dataclasses
import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from cubere.errors import CubeREError
from cubere.text import Span

T = TypeVar("T")

SPLITS = ("train", "dev", "test")
JSON_LINES = (".json", ".jsonl", ".ndjson")

_QUALIFIERS = {
    "Time": ("end time", "point in time", "publication date", "start time"),
    "Quantity": (
        "national team appearances",
        "number of matches played/races/starts",
        "number of points/goals/set scored",
        "quantity",
        "ranking",
        "series ordinal",
        "sports league level",
        "street number",
        "ticker symbol",
    ),
    "Role": (
        "academic degree",
        "academic major",
        "affiliation",
        "character role",
        "member of political party",
        "mother",
        "nominee",
        "object has role",
        "performer",
        "position held",
        "position played on team / speciality",
        "statement disputed by",
        "subject has role",
        "together with",
        "winner",
    ),
    "Part-whole": (
        "applies to part",
        "follows",
        "for work",
        "has part",
        "instance of",
        "of",
        "replaces",
        "statement is subject of",
    ),
    "Location": (
        "adjacent station",
        "connecting line",
        "country",
        "diocese",
        "electoral district",
        "located in the administrative territorial entity",
        "location",
        "towards",
    ),
}

CATEGORIES = {qualifier: name for name, qualifiers in _QUALIFIERS.items() for qualifier in qualifiers}
"""The category of each of the paper's 44 qualifiers, by the paper's name for it.

Its table 1 assigns six qualifiers by example; the rest go by meaning.
"""


NO_VALUE: Span = (0, 0)


class DataError(CubeREError, ValueError):
    """Text or a file that cannot be read."""


class Fact(NamedTuple):
    """A relation between two token spans, with one qualifier. A plain fact's qualifier and value are empty."""

    head: Span
    relation: str
    tail: Span
    qualifier: str = ""
    value: Span = NO_VALUE

    @property
    def is_plain(self) -> bool:
        return self.value == NO_VALUE

    @property
    def spans(self) -> tuple[Span, ...]:
        """The head, the tail, and the value if there is one."""
        return (self.head, self.tail) if self.is_plain else (self.head, self.tail, self.value)

    @property
    def triplet(self) -> tuple[Span, str, Span]:
        """The head, the relation and the tail."""
        return self.head, self.relation, self.tail

    def lies_within(self, start: int, end: int) -> bool:
        """Tell whether all its spans are inside these tokens."""
        return all(start <= span_start and span_end <= end for span_start, span_end in self.spans)

    def shifted(self, offset: int) -> "Fact":
        """Return the fact with its spans moved by so many tokens."""
        return self.with_spans((start + offset, end + offset) for start, end in self.spans)

    def with_spans(self, spans: Iterable[Span]) -> "Fact":
        """Return the fact with these in place of its `spans`."""
        head, tail, *value = spans
        return Fact(head, self.relation, tail, self.qualifier, *value)


@dataclass(frozen=True)
class Sentence:
    """A tokenised sentence and the facts that it states."""

    tokens: tuple[str, ...]
    facts: tuple[Fact, ...] = ()
    entries: tuple[int, ...] = dataclasses.field(default=(), repr=False)  # a training run hashes the repr
    """For each fact, which of its triplet's entries in `relations` holds it. Empty if every triplet has one."""

    @classmethod
    def from_groups(cls, tokens: Iterable[str], groups: Iterable[Iterable[Fact]]) -> "Sentence":
        """Make a sentence whose groups stay apart in `relations` though they share a triplet, as two terms do."""
        facts, entries, earlier = [], [], Counter[object]()
        for group in map(list, groups):
            facts += group
            entries += [earlier[fact.triplet] for fact in group]
            earlier.update({fact.triplet for fact in group})
        return cls(tuple(tokens), tuple(facts), tuple(entries) if any(entries) else ())

    @classmethod
    def from_record(cls, record: object) -> "Sentence":
        """Read the object on one line, keeping the order of its facts. Raise ValueError if it is malformed."""
        tokens = tokens_of(record)
        return cls.from_groups(tokens, (_facts(entry, len(tokens)) for entry in field(record, "relations", list)))

    def to_record(self) -> dict[str, Any]:
        """Return the object for a line of a split's file, with the facts of one triplet and group in one entry."""
        qualifiers: defaultdict[tuple[Span, str, Span, int], list[dict[str, Any]]] = defaultdict(list)
        entries = self.entries or (0,) * len(self.facts)
        for fact, entry in sorted(set(zip(self.facts, entries, strict=False))):
            its_qualifiers = qualifiers[*fact.triplet, entry]
            if not fact.is_plain:
                its_qualifiers.append({"span": fact.value, "label": fact.qualifier})
        entities = sorted({span for fact in self.facts for span in fact.spans})
        return {
            "tokens": self.tokens,
            "entities": [{"span": span, "label": "Entity"} for span in entities],
            "relations": [
                {"head": head, "tail": tail, "label": label, "qualifiers": group}
                for (head, label, tail, _), group in sorted(qualifiers.items())
            ],
        }

    def to_line(self) -> str:
        """Return the sentence as a line of a split's file."""
        return json.dumps(self.to_record()) + "\n"


def read_sentences(path: str | Path) -> list[Sentence]:
    """Read one split's file."""
    return [sentence for _, sentence in read_lines(Path(path), lambda line: Sentence.from_record(json.loads(line)))]


def read_lines(path: Path, parse: Callable[[str], T]) -> Iterator[tuple[int, T]]:
    """Parse each line that is not blank, and yield it with its number. An error names the file and the line."""
    for number, line in enumerate(text_lines(path), start=1):
        try:
            if line.strip():
                yield number, parse(line.rstrip("\r\n"))
        except json.JSONDecodeError as error:
            problem = f"expected one JSON object a line ({error.msg}: column {error.colno})"
            raise DataError(f"{path}, line {number}: {problem}") from None
        except RecursionError:
            raise DataError(f"{path}, line {number}: its JSON is nested too deeply") from None
        except ValueError as error:
            raise DataError(f"{path}, line {number}: {error}") from None


def text_lines(path: Path) -> Iterator[str]:
    """Yield the lines of a UTF-8 file, with their ends as they are."""
    with path.open("rb") as lines:
        for number, line in enumerate(lines, start=1):
            try:
                yield line.decode("utf-8-sig")
            except UnicodeDecodeError:
                raise DataError(f"{path}, line {number}: not UTF-8; save the file as UTF-8") from None


def check_unicode(text: str, name: str = "the text") -> None:
    """Refuse half of a surrogate pair, which JSON's escapes can spell, and which stands for a bad byte in arguments."""
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise DataError(f"{name} is not valid Unicode: {text[error.start]!a} is a lone surrogate") from None


def field(record: object, name: str, kind: type[T]) -> T:
    """Return a field of a JSON object. Raise ValueError if it is absent or of another type."""
    if not isinstance(record, dict):
        raise ValueError(f'expected an object with "{name}", not {record!r:.40}')
    value = record.get(name)
    if not isinstance(value, kind):
        raise ValueError(f'"{name}" must be a {kind.__name__}' if name in record else f'"{name}" is missing')
    if isinstance(value, str):
        check_unicode(value)
    return value


def tokens_of(record: object) -> tuple[str, ...]:
    """Return the tokens of a JSON object. Raise ValueError if it has none."""
    tokens = field(record, "tokens", list)
    if not tokens or not all(isinstance(token, str) for token in tokens):
        raise ValueError('"tokens" must hold one or more strings')
    check_unicode("".join(tokens))
    return tuple(tokens)


def _facts(entry: object, length: int) -> list[Fact]:
    head, tail, label = _span(entry, "head", length), _span(entry, "tail", length), field(entry, "label", str)
    qualifiers = field(entry, "qualifiers", list)
    if not qualifiers:
        return [Fact(head, label, tail)]
    return [
        Fact(head, label, tail, field(qualifier, "label", str), _span(qualifier, "span", length))
        for qualifier in qualifiers
    ]


def _span(record: object, name: str, length: int) -> Span:
    span = field(record, name, list)
    match span:
        case [int(start), int(end)] if 0 <= start < end <= length:
            return start, end
    raise ValueError(f'"{name}" is {span}, which is not a span [start, end) within the {length} tokens')
