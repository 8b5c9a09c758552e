"""Evidence on whether the head, tail and value belong together."""

from collections.abc import Iterator
from itertools import takewhile

from hyperred_build.english.cues import DENIALS, VERBS
from hyperred_build.verifier.facts import AlignedFact, QualifiedFact
from hyperred_build.verifier.features.common import (
    BREAKS,
    OF_THE_SUBJECT,
    alone_and_with,
    counted,
    distance,
    facing,
    how_named,
    path_across,
    precision_of,
    shape_of,
)
from hyperred_build.verifier.outline import NAMES, Outline

_JOINTS = BREAKS | {"and", ",", ":"}
_PREDICATES = VERBS | DENIALS | {"be"}
_SORTS_OF_KIND = {"item": NAMES, "time": {"WHEN"}}


def of_clause(outline: Outline[QualifiedFact]) -> Iterator[str]:
    fact, tail, value = outline.fact, outline.tail, outline.value
    mention, step = fact.value.mention, 1 if value > tail else -1
    kind = mention.kind if mention.kind in ("time", "item") else "number"
    where = f"{kind} {'after' if step > 0 else 'before'} tail"
    gap = outline.between(tail, value)
    yield f"{kind}, {outline.order}"
    yield from (f"{where}, {feature}" for feature in path_across(gap))
    yield from alone_and_with(f"{where}, {counted(len(gap))} apart", fact.qualifier.key)
    yield from alone_and_with(f"{kind}, {precision_of(fact.value)}", fact.qualifier.key)
    # Is either of the two taken by what stands on its other side?
    reach = "next to it" if len(gap) < 2 else "far"
    yield f"{where}, {reach}, beyond the value {outline[value + step].sort}"
    yield f"{where}, {reach}, beyond the tail {outline[tail - step].sort}"
    yield f"{where}, {reach}, value between {outline[value - 1].sort} and {outline[value + 1].sort}"
    if abs(outline.head - value) < abs(tail - value):
        yield from (f"{kind} nearer to head, {feature}" for feature in shape_of(outline.between(outline.head, value)))
    if kind == "time":
        yield from alone_and_with(f"{where}, {reach}, opened by '{outline[value].stem}'", fact.qualifier.key)
        yield f"{where}, {reach}, {'an end' if mention.role in ('start', 'end') else 'a point'}"
        yield f"{where}, {counted(outline.sorts.count('WHEN'))} other dates"
        if {"and", ","} & set(fact.tokens[outline[value].start : mention.start]):
            yield f"{where}, later in a list of dates, then {outline[value + 1].sort}"
        if {"and", ","} & set(fact.tokens[mention.stop : outline[value].stop]):
            yield f"{where}, earlier in a list of dates, after {outline[value - 1].sort}"
    yield from (f"{kind}, {feature}" for feature in _competition(fact))
    for feature in _separation(outline):
        yield from alone_and_with(f"{where}, {feature}", fact.relation.key)
        yield feature


def _separation(outline: Outline[QualifiedFact]) -> Iterator[str]:
    """Say whether the tail and the value each have a phrase of their own: "A in 1950, and was B in 1960"."""
    fact = outline.fact
    first, last = sorted((outline.tail, outline.value))
    sorts = outline.sorts[first + 1 : last]
    joints = [at for at, sort in enumerate(sorts) if sort in _JOINTS]
    if not joints:
        yield "in one phrase"
        return
    by_tail, by_value = sorts[: joints[0]], sorts[joints[-1] + 1 :]
    if outline.value < outline.tail:
        by_tail, by_value = by_value, by_tail
    is_new_clause = any(_PREDICATES.intersection(sorts[at + 1 : at + 3]) for at in joints if sorts[at] != ",")
    cut = "a clause" if is_new_clause else "a comma" if {sorts[at] for at in joints} == {","} else "a phrase"
    named = "a rival" if "RIVAL" in by_value else "a name" if "NAME" in by_value else "no name"
    dated = "a date" if "WHEN" in by_tail else "no date"
    yield f"{cut} apart, value has {named}"
    yield f"{cut} apart, tail has {dated}, value has {named}"
    yield f"{cut} apart, value has {'a' if _PREDICATES.intersection(by_value) else 'no'} verb and {named}"
    yield f"{cut} apart, last at {sorts[joints[-1]]}"
    taken = [
        name
        for name, at, partner in (("tail", outline.tail, fact.value), ("value", outline.value, fact.tail))
        if not _SORTS_OF_KIND.get(partner.mention.kind, {"NUMBER"}).isdisjoint(_phrase(outline, at))
    ]
    yield f"{' and '.join(taken) or 'neither'} paired otherwise"
    yield f"{cut} apart, {len(taken)} paired otherwise"


def _phrase(outline: Outline[AlignedFact], at: int) -> Iterator[str]:
    """Yield the sorts on both sides of a unit, as far as the next joint."""
    for side in (reversed(outline.sorts[:at]), outline.sorts[at + 1 :]):
        yield from takewhile(lambda sort: sort not in _JOINTS, side)


def _competition(fact: QualifiedFact) -> Iterator[str]:
    """Say whether another fact has a better claim to this value, or a nearer value for this tail."""
    apart = distance(fact.tail.mention, fact.value.mention)
    for other in fact.others:
        if (other.head.value, other.relation) != (fact.head.value, fact.relation):
            continue
        nearer = "nearer" if distance(other.tail.mention, other.value.mention) < apart else "farther"
        same_tail, same_value = (distance(*pair) < 0 for pair in facing(fact, other))
        alike = "this" if other.qualifier == fact.qualifier else "another"
        if same_value and not same_tail:
            yield f"a {nearer} tail has this value, for {alike} qualifier"
        elif same_tail and not same_value:
            yield f"this tail has a {nearer} value, for {alike} qualifier"


def of_subject(outline: Outline[AlignedFact]) -> Iterator[str]:
    fact, speaker, tail = outline.fact, outline.speaker, outline.tail
    relation, side = fact.relation.key, "head first" if speaker < tail else "tail first"
    gap = outline.between(speaker, tail)
    yield from alone_and_with(outline.order, relation)
    yield from (f"{side}, {feature}" for feature in path_across(gap))
    yield from alone_and_with(f"{side}, head after {outline[speaker - 1].sort}", relation)
    yield from alone_and_with(f"{side}, head before {outline[speaker + 1].sort}", relation)
    yield f"{outline.order}, {counted(len(gap))} apart"
    is_owner = outline[speaker + 1].sort == "'s" or outline.is_owner(outline[speaker])
    is_owner = is_owner and outline[speaker - 1].sort != "with"  # "with his father" shares the deed
    if is_owner:
        owned = [unit for unit in outline.units[speaker + 1 : speaker + 4] if unit.sort != "'s"][:2]
        yield f"{side}, head is an owner"
        for unit in owned:
            yield from alone_and_with(f"head owns {unit.sort}", relation)
    if any(unit.sort == "relative" for unit in gap):
        yield from alone_and_with(f"a relative between, relation {how_named(outline, fact.relation, tail)}", relation)
    verb = outline.verb_before(tail)
    doers = [unit.sort for unit in outline.units[max(0, verb - 3) : max(0, verb)] if unit.sort not in ("be", ",")]
    yield from alone_and_with(f"verb after {' '.join(doers[-1:])}", relation)
    yield f"verb after {' '.join(doers[-2:])}"
    if fact.head.mention.source not in OF_THE_SUBJECT:
        is_first = not {*NAMES, "pronoun", "TAIL", "VALUE"}.intersection(outline.sorts[: outline.head])
        yield from alone_and_with(f"head is the {'first' if is_first else 'later'} name", relation)
