"""Evidence on what a date marks: a life, or one end of a period."""

from collections.abc import Iterator, Sequence

from hyperred_build.verifier.facts import Placed, QualifiedFact
from hyperred_build.verifier.features.common import (
    WINDOW,
    alone_and_with,
    content_words,
    how_named,
    of_the_same_triplet,
    precision_of,
)
from hyperred_build.verifier.outline import Outline


def of_life(outline: Outline[QualifiedFact]) -> Iterator[str]:
    fact = outline.fact
    date = fact.value.mention
    is_life_year = date.value[:4] in {time[:4] for time in fact.life}
    follows_the_name = _is_bracketed(fact.tokens[fact.head.mention.stop : date.start])
    opens_the_article = follows_the_name and fact.head.mention.source == "bold" and outline.value < outline.tail
    if date.kind == "time" and (date.role == "life" or (is_life_year and follows_the_name) or opens_the_article):
        yield from alone_and_with("life date", fact.relation.key, fact.qualifier.key)
        yield f"life date, {'in brackets' if follows_the_name else 'in the text'}"
        yield f"life date, relation {how_named(outline, fact.relation, outline.value)}"


def of_period(outline: Outline[QualifiedFact]) -> Iterator[str]:
    fact = outline.fact
    date, relation, qualifier = fact.value.mention, fact.relation.key, fact.qualifier.key
    if date.kind != "time":
        return
    before, after, opener = outline.token(date.start - 1), outline.token(date.stop), outline[outline.value].stem
    worded = f"{qualifier} worded as {date.role or 'neither end'}"
    yield from alone_and_with(worded, relation)
    yield f"{worded}, after '{before}'"
    yield f"{worded}, before '{after}'"
    yield f"{worded}, opened by '{opener}'"
    yield f"{worded}, {precision_of(fact.value)}"
    for other in of_the_same_triplet(fact):
        if other.qualifier != fact.qualifier and other.value.mention.kind == "time":
            yield f"{worded}, {other.qualifier.key} is {_side(other.value.mention, date)}"
    if date.role in ("start", "end"):
        return
    yield f"date, qualifier {how_named(outline, fact.qualifier, outline.value)}"
    yield from alone_and_with(f"{qualifier}, tail after '{outline[outline.tail - 1].sort}'", relation)
    yield f"{qualifier}, date after '{outline[outline.value - 1].stem}'"
    last = max(outline.tail, outline.value)
    verb = outline.verb_before(last)
    verbs = {"verb": verb if verb >= 0 else outline.verb_after(last), "tail's verb": outline.verb_before(outline.tail)}
    for name, at in verbs.items():
        yield from alone_and_with(f"{qualifier}, {name} is {outline[at].sort}", relation)
        yield f"{qualifier}, {name} '{outline[at].stem}'"
        for verb_as in (f"is {outline[at].sort}", f"'{outline[at].stem}'"):
            yield f"{qualifier}, {name} {verb_as}, tail after '{outline[outline.tail - 1].sort}'"
    for unit in content_words(outline.units[max(0, min(outline.tail, outline.value) - 4) : last][-WINDOW:]):
        yield f"{qualifier}, near '{unit.stem}'"


def _is_bracketed(before: Sequence[str]) -> bool:
    """Tell whether these tokens open a bracket, and leave it open throughout."""
    depth = 0
    for token in before:
        depth += {"(": 1, ")": -1}.get(token, 0)
        if depth <= 0:
            return False
    return depth > 0


def _side(mention: Placed, own: Placed) -> str:
    if mention.start == own.start:
        return "the same date"
    return "earlier" if mention.start < own.start else "later"
