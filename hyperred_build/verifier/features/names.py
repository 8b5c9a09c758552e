"""Evidence on whether a name in other words is of the item that it was taken for."""

from collections.abc import Iterator

from cubere.text import TOKEN
from hyperred_build.english.cues import is_content, root, word
from hyperred_build.verifier.facts import AlignedFact, Part, Placed, QualifiedFact, is_qualified
from hyperred_build.verifier.features.common import (
    OF_THE_SUBJECT,
    alone_and_with,
    counted,
    distance,
    facing,
    of_the_same_triplet,
    precision_of,
)
from hyperred_build.verifier.outline import NAMES, Outline


def of_name(outline: Outline[AlignedFact]) -> Iterator[str]:
    fact = outline.fact
    for role, part, at in zip(("head", "tail", "value"), fact.parts, outline.places, strict=False):
        mention = part.mention
        if mention.kind == "time":
            continue
        how = f"{role} {mention.source if mention.source in ('loose', 'description') else 'named'}"
        if mention.closeness < 1:
            yield f"{role} {mention.kind}, closeness {int(mention.closeness * 10) / 10}"
            yield from (f"{role}, closeness under {limit}" for limit in (0.4, 0.6, 0.8, 1) if mention.closeness < limit)
        if mention.kind != "item":
            continue
        yield from alone_and_with(how, fact.relation.key)
        if outline[at - 1].sort in ("rank", *NAMES):
            yield f"{how}, right after {outline[at - 1].sort}"
        if NAMES.intersection(outline.sorts[at + 1 : at + 3]) and outline[at + 1].sort in ("of", "for", "to", *NAMES):
            yield f"{how}, goes on with {outline[at + 1].sort}"
        for other in fact.mentions:
            if other.kind == "item" and other.value != mention.value and distance(other, mention) < 0:
                closer = "closer" if other.closeness > mention.closeness else "no closer"
                yield f"{how}, another item there is {closer}"
        if mention.source == "loose" and part.name:
            yield from (f"{role} {feature}" for feature in _differences(fact, mention, part.name))
            if is_qualified(fact):
                yield from (f"{how}, {feature}" for feature in _support(fact, outline, part))
        elif role == "tail" and part.name:
            yield from (f"tail by an alias, sentence lacks '{stem}'" for stem in _missing(fact, part.name))


def _support(fact: QualifiedFact, outline: Outline[AlignedFact], part: Part) -> Iterator[str]:
    """A fuzzy match is likelier to be right the more of its statement the sentence bears out."""
    values = {other.value.mention for other in of_the_same_triplet(fact)} - {fact.value.mention}
    yield f"{counted(len(values))} more values, {precision_of(fact.value)}, {fact.value.mention.role or 'plain'}"
    yield f"value {counted(len(outline.between(outline.tail, outline.value)))} from tail"
    yield f"head {'is' if fact.head.mention.source in OF_THE_SUBJECT else 'may not be'} the subject"
    yield f"with {fact.qualifier.key}"
    if any(other.value == part.value and other.closeness > part.mention.closeness for other in fact.mentions):
        yield "named better elsewhere"
    for other in fact.others:
        same_words = all(distance(*pair) < 0 for pair in facing(fact, other))
        if same_words and other.qualifier == fact.qualifier and other.tail.value != fact.tail.value:
            closer = other.tail.mention.closeness > fact.tail.mention.closeness
            yield f"{'a closer' if closer else 'another'} item fits these words and this value"


def _missing(fact: AlignedFact, name: str) -> set[str]:
    return {root(token) for token in TOKEN.findall(name) if is_content(token)}.difference(map(root, fact.tokens))


def _differences(fact: AlignedFact, mention: Placed, name: str) -> Iterator[str]:
    written = {root(token): token for token in fact.tokens[mention.start : mention.stop] if is_content(token)}
    known = {root(token): token for token in TOKEN.findall(name) if is_content(token)}
    missing = _missing(fact, name)
    yield f"shares {counted(len(written.keys() & known.keys()))} words, of {counted(len(known))}"
    yield f"adds {counted(len(written.keys() - known.keys()))}, lacks {counted(len(known.keys() - written.keys()))}"
    yield f"lacks {counted(len(missing))} that the sentence lacks too"
    yield from (f"and sentence lack '{stem}'" for stem in missing)
    yield f"reads '{' '.join(written)}'"
    for verb, ours, theirs in (("adds", written, known), ("lacks", known, written)):
        for stem in ours.keys() - theirs.keys():
            yield f"{verb} '{stem}'"
            yield f"{verb} {word(ours[stem]).sort}"
