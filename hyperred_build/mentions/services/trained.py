"""Entities from a trained spaCy pipeline, as the paper used for times and numbers."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

from hyperred_build.engine.errors import BuildError
from hyperred_build.records.documents import Document, Mention
from hyperred_build.records.values import time_value

if TYPE_CHECKING:
    from spacy.language import Language

_NUMERIC = frozenset({"CARDINAL", "ORDINAL", "QUANTITY", "MONEY", "PERCENT"})
_DURATION = re.compile(r"[\s-](?:year|month|week|day)s?\b")
_AGE = re.compile(r"\b(?:aged?|age of)\s$", re.IGNORECASE)
_LONGEST_LITERAL = 200  # characters
_UNUSED = ("tagger", "parser", "attribute_ruler", "lemmatizer", "senter")


@cache
def load_pipeline(name: str) -> "Language":
    import spacy

    try:
        return spacy.load(name, exclude=_UNUSED)
    except OSError:
        raise BuildError(f"spaCy has no pipeline '{name}'. Install it: python -m spacy download {name}") from None


def find_entities(document: Document, literals: Sequence[Mention], model: str) -> Iterator[Mention]:
    """Yield each entity that holds the whole of one time or number among `literals`, with the pipeline's own span.

    The pipeline's type settles what patterns must leave open, such as whether "69" is a year. Its span may cut a date
    short or lose a unit, so the value, the unit and the role are always those that the patterns read in the sentence.
    """
    ordered = sorted(literals, key=lambda literal: literal.start)
    starts = [literal.start for literal in ordered]
    for entity in load_pipeline(model)(document.text).ents:
        if entity.label_ != "DATE" and entity.label_ not in _NUMERIC:
            continue
        start, stop = entity.start_char, entity.end_char
        kind = "time" if entity.label_ == "DATE" else "quantity"
        nearby = ordered[bisect_left(starts, start - _LONGEST_LITERAL) : bisect_left(starts, stop)]
        touched = [literal for literal in nearby if literal.stop > start]
        if any(literal.start < start or literal.stop > stop for literal in touched):
            continue
        if kind == "time" and any(_is_a_length_of_time(document.text, literal) for literal in touched):
            continue
        found = [literal for literal in touched if literal.kind == kind]
        if len({(literal.start, literal.stop) for literal in found}) == 1:
            yield from (literal._replace(start=start, stop=stop, source="spacy") for literal in found)
        elif kind == "time" and re.fullmatch(r"\d{1,4}", entity.text) and touched and not touched[0].units:
            yield Mention(start, stop, "time", time_value(int(entity.text)), "spacy")


def _is_a_length_of_time(text: str, literal: Mention) -> bool:
    """Tell "150 years" and "aged 69" from a year."""
    is_an_age = _AGE.search(text, max(0, literal.start - 8), literal.start)
    return bool(is_an_age or _DURATION.match(text, literal.stop))
