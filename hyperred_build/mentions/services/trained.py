"""Entities from a trained spaCy pipeline, as the paper used for times and numbers."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

from hyperred_build.engine.errors import BuildError
from hyperred_build.english.rules import pattern
from hyperred_build.records.documents import Document, Mention
from hyperred_build.records.values import time_value

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Span

_NUMERIC = frozenset({"CARDINAL", "ORDINAL", "QUANTITY", "MONEY", "PERCENT"})
_UNIT_OF_TIME = pattern("after_a_length_of_time")
_BEFORE_AN_AGE = pattern("before_an_age")
_LONGEST_LITERAL = 200  # characters
_UNUSED = ("tagger", "parser", "attribute_ruler", "lemmatizer", "senter")


@cache
def load_pipeline(name: str) -> "Language":
    import spacy

    try:
        return spacy.load(name, exclude=_UNUSED)
    except OSError:
        raise BuildError(f"spaCy has no pipeline '{name}'. Install it: python -m spacy download {name}") from None


def find_entities(document: Document, literals: Sequence[Mention], model: str, *, alone: bool) -> Iterator[Mention]:
    """Yield the times and numbers that a pipeline finds, with the values that the patterns read as `literals`.

    An entity that holds one whole value keeps its own span. One that holds a range, or cuts a date short, takes the
    patterns' spans. Those add nothing to the patterns' own, so they are yielded only if the pipeline works `alone`.
    """
    ordered = sorted(literals, key=lambda literal: literal.start)
    starts = [literal.start for literal in ordered]
    for entity in load_pipeline(model)(document.text).ents:
        if entity.label_ != "DATE" and entity.label_ not in _NUMERIC:
            continue
        start, stop = entity.start_char, entity.end_char
        nearby = ordered[bisect_left(starts, start - _LONGEST_LITERAL) : bisect_left(starts, stop)]
        touched = [literal for literal in nearby if literal.stop > start]
        whole = _as_one_value(document.text, entity, touched)
        yield from whole
        if alone and not whole:
            yield from (literal._replace(source="spacy") for literal in touched)


def _as_one_value(text: str, entity: "Span", literals: Sequence[Mention]) -> list[Mention]:
    """Return the readings of an entity that is one time or number. Its type settles whether "69" is a year."""
    start, stop = entity.start_char, entity.end_char
    kind = "time" if entity.label_ == "DATE" else "quantity"
    if any(literal.start < start or literal.stop > stop for literal in literals):
        return []
    if kind == "time" and any(_is_a_length_of_time(text, literal) for literal in literals):
        return []
    of_its_kind = [literal for literal in literals if literal.kind == kind]
    if len({(literal.start, literal.stop) for literal in of_its_kind}) == 1:
        return [literal._replace(start=start, stop=stop, source="spacy") for literal in of_its_kind]
    if kind == "time" and re.fullmatch(r"\d{1,4}", entity.text) and literals and not literals[0].units:
        return [Mention(start, stop, "time", time_value(int(entity.text)), "spacy")]
    return []


def _is_a_length_of_time(text: str, literal: Mention) -> bool:
    """Tell "150 years" and "aged 69" from a year."""
    is_an_age = _BEFORE_AN_AGE.search(text, max(0, literal.start - len(" age of ")), literal.start)
    return bool(is_an_age or _UNIT_OF_TIME.match(text, literal.stop))
