"""The invented sentences of sentences/, each with all the facts that it states. sentences/README.md has the format."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from cubere.text import TOKEN
from hyperred_build.verifier.reader.claims import Term

SENTENCES = Path(__file__).with_name("sentences")

_MARKED = re.compile(r"\[([a-z]\d+) ([^]]+)\]")


class Wordings(NamedTuple):
    """The labels that users give a relation or a qualifier, those that run the other way, and some that are not it."""

    labels: tuple[str, ...]
    inverse: tuple[str, ...] = ()
    unlike: tuple[str, ...] = ()
    is_symmetric: bool = False


START = Wordings(("start time", "start time", "start time", "start time", "appointed", "commenced", "first year"))
END = Wordings(("end time", "end time", "end time", "end time", "left", "ceased", "last year"))
WHEN = Wordings(("point in time", "point in time", "point in time", "point in time", "time", "period", "event date"))


class Statement(NamedTuple):
    head: str  # the ids of marked spans, whose first letter is their kind
    relation: Wordings
    tail: str
    qualifiers: list[tuple[Wordings, str]]
    unstated_qualifiers: list[tuple[Wordings, str]]


@dataclass
class Sentence:
    tokens: tuple[str, ...]
    terms: dict[str, Term]
    stated: list[Statement] = field(default_factory=list)
    unstated: list[Statement] = field(default_factory=list)  # tempting, but not even their triplets are stated


def read_sentences(path: Path) -> list[Sentence]:
    wordings = {"relation": {}, "qualifier": {"start": START, "end": END, "when": WHEN}}
    sentences: list[Sentence] = []
    for line in path.read_text(encoding="utf-8").splitlines():
        first, _, rest = line.partition(" ")
        if first in wordings:
            key, _, listed = rest.partition(":")
            wordings[first][key] = _wordings(listed)
        elif first == "+":
            sentences[-1].stated.append(_statement(rest, wordings))
        elif first == "-":
            sentences[-1].unstated.append(_statement(rest, wordings))
        elif line and not line.startswith("#"):
            sentences.append(marked_sentence(line))
    return sentences


def marked_sentence(line: str) -> Sentence:
    tokens: list[str] = []
    terms = {}
    before, *pieces = _MARKED.split(line)
    tokens += TOKEN.findall(before)
    for span_id, words, after in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        start = len(tokens)
        tokens += TOKEN.findall(words)
        terms[span_id] = Term(start, len(tokens))
        tokens += TOKEN.findall(after)
    return Sentence(tuple(tokens), terms)


def _wordings(listed: str) -> Wordings:
    labels, *sections = listed.split("|")
    named = {name.strip(): text for name, _, text in (section.partition(":") for section in sections)}
    inverse, unlike = _labels(named.get("inverse", "")), _labels(named.get("unlike", ""))
    return Wordings(_labels(labels), inverse, unlike, "symmetric" in named)


def _labels(text: str) -> tuple[str, ...]:
    return tuple(label.strip().lower() for label in text.split(",") if label.strip())


def _statement(text: str, wordings) -> Statement:
    (head, relation, tail), *qualifiers = (part.split() for part in text.split(";"))
    statement = Statement(head, wordings["relation"][relation], tail, [], [])
    for key, value in qualifiers:
        listed = statement.unstated_qualifiers if key.startswith("!") else statement.qualifiers
        listed.append((wordings["qualifier"][key.removeprefix("!")], value))
    return statement
