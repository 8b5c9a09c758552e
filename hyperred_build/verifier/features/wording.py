"""Evidence on whether the words say the relation and the qualifier, or say no."""

from collections.abc import Iterator, Sequence

from hyperred_build.english.cues import DENIALS, VERBS, naming
from hyperred_build.verifier.facts import AlignedFact, QualifiedFact
from hyperred_build.verifier.features.common import (
    BREAKS,
    WINDOW,
    alone_and_with,
    content_words,
    counted,
    how_named,
)
from hyperred_build.verifier.outline import NAMES, Outline


def of_relation(outline: Outline[AlignedFact]) -> Iterator[str]:
    fact, tail = outline.fact, outline.tail
    relation, said = fact.relation.key, how_named(outline, fact.relation, tail)
    verb = outline.verb_before(tail)
    side = "head first" if outline.speaker < tail else "tail first"
    yield from alone_and_with(f"relation {said}", relation)
    yield relation
    yield f"{fact.tail.mention.kind} as tail, relation {said}"
    yield from alone_and_with(f"{side}, tail after '{outline[tail - 1].stem}'", relation)
    yield from alone_and_with(f"tail before '{outline[tail + 1].stem}'", relation)
    yield from alone_and_with(f"verb is {outline[verb].sort}, {outline.voice(verb)}", relation)
    yield from alone_and_with(f"verb '{outline[verb].stem}', {outline.voice(verb)}", relation)
    yield f"verb is {outline[verb].sort}, relation {said}"
    if tail - verb <= 3:
        link = " ".join(unit.sort for unit in outline.between(verb, tail) if unit.sort != "VALUE")
        yield from alone_and_with(f"{outline.voice(verb)} {outline[verb].sort} [{link}] TAIL", relation)
    if outline[verb].sort in naming(fact.relation).sorts - {"verb"}:
        yield "verb is of a class with the relation's name"
    first, last = sorted((outline.speaker, tail))
    for unit in content_words(outline.units[max(first - 2, tail - WINDOW, 0) : min(last + 3, tail + WINDOW)]):
        yield f"{relation}, near '{unit.stem}'"
    for sort in set(outline.sorts) & (VERBS | DENIALS):
        yield f"{relation}, sentence has {sort}"
    for other in fact.others:
        if other.relation != fact.relation and other.tail.mention == fact.tail.mention:
            rival = how_named(outline, other.relation, tail)
            yield f"relation {said}, another for this tail {rival}"


def of_qualifier(outline: Outline[QualifiedFact]) -> Iterator[str]:
    fact, value = outline.fact, outline.value
    kind, qualifier = fact.value.mention.kind, fact.qualifier.key
    if kind == "time":
        return
    before, after = outline[value - 1], outline[value + 1]
    yield qualifier
    yield f"{fact.relation.key} with {qualifier}"
    yield from alone_and_with(f"{kind}, qualifier {how_named(outline, fact.qualifier, value)}", qualifier)
    yield from alone_and_with(f"{kind} after '{before.stem}'", qualifier)
    yield from alone_and_with(f"{kind} before '{after.stem}'", qualifier)
    yield from alone_and_with(f"{kind}, {fact.value.mention.role or 'plain'}", qualifier)
    yield f"{qualifier}, {outline.order}"
    yield f"{qualifier}, value between {before.sort} and {after.sort}"
    yield f"{qualifier}, verb '{outline[outline.verb_before(value)].stem}'"
    yield f"{qualifier}, verb is {outline[outline.verb_before(value)].sort}"
    for unit in outline.units[max(0, value - 5) : value + 3]:
        if unit.stem.islower():
            yield f"{qualifier}, near '{unit.stem}'"


def of_denial(outline: Outline[AlignedFact]) -> Iterator[str]:
    fact, tail = outline.fact, outline.tail
    named = naming(fact.relation).sorts
    if fact.qualifier:
        named = named | naming(fact.qualifier).sorts
    for at, unit in enumerate(outline.units):
        if unit.sort not in DENIALS or abs(at - tail) > WINDOW:
            continue
        gap = [between.sort for between in outline.between(at, tail) if not outline.is_owner(between)]
        scope = _scope_before_the_tail(gap) if at < tail else _scope_after_the_tail(outline, at, gap)
        is_an_outcome = at > tail or unit.sort == "failure"  # to lose is no denial of a nomination
        if unit.sort in named or ("candidacy" in named and is_an_outcome):
            yield f"{unit.sort} {scope}, of a candidacy"
            continue
        yield f"a denial {scope}"
        yield from alone_and_with(f"{unit.sort} {scope}", fact.relation.key)
        yield f"'{unit.stem}' {scope}"
        yield f"'{unit.stem} {outline[at + 1].sort}' {scope}"
        yield f"{unit.sort} {scope}, {counted(len(gap))} apart"
        if at > tail:
            yield f"{unit.sort} {scope}, {'date' if outline[at + 1].sort == 'WHEN' else 'no date'} of its own"
            yield f"{unit.sort} {scope}, tail's verb is {outline[outline.verb_before(tail)].sort}"


def _scope_before_the_tail(gap: Sequence[str]) -> str:
    """Return what a denial bears on, given the sorts between it and the tail."""
    verbs = sum(sort in VERBS for sort in gap)
    if verbs > 1 or BREAKS.intersection(gap) or (verbs and {",", "and", "HEAD", "SELF"}.intersection(gap)):
        return "in an earlier clause"
    return "over the tail's verb" if verbs else "over the tail"


def _scope_after_the_tail(outline: Outline[AlignedFact], at: int, gap: Sequence[str]) -> str:
    if NAMES.intersection(outline.sorts[at + 1 : at + 4]) and outline[at + 1].sort not in ("to", "by"):
        return "over a later name"
    return "after a but" if {"but", "contrast"}.intersection(gap) else "after the tail"
