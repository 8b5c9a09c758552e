"""What the features of several reasons share."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

from hyperred_build.english.cues import VERBS, naming, root
from hyperred_build.verifier.facts import AlignedFact, Label, Part, Placed, QualifiedFact
from hyperred_build.verifier.outline import NAMES, Chunk, Outline

BREAKS = frozenset({";", "but", "contrast", "before", "after", "while", "when", "where", "which", "who", "despite"})
OF_THE_SUBJECT = frozenset({"bold", "subject", "surname", "pronoun", "description"})
_LONGEST_SHAPE = 4
WINDOW = 12
"""Units on either side of a part whose words can bear on it."""


def alone_and_with(feature: str, *property_ids: str) -> Iterator[str]:
    yield feature
    for property_id in property_ids:
        yield f"{property_id}, {feature}"


def path_across(gap: Sequence[Chunk]) -> Iterator[str]:
    """Describe what stands between two parts."""
    sorts = [unit.sort for unit in gap]
    yield from shape_of(gap)
    names, verbs = (counted(sum(sort in wanted for sort in sorts)) for wanted in (NAMES, VERBS))
    yield f"{names} names, {verbs} verbs"
    yield from (f"across {sort}" for sort in sorts)
    yield from (f"across {first} {second}" for first, second in zip(["START", *sorts], [*sorts, "END"], strict=True))


def shape_of(gap: Sequence[Chunk]) -> Iterator[str]:
    yield f"{counted(len(gap))} apart"
    if len(gap) <= _LONGEST_SHAPE:
        yield f"joined by [{' '.join(unit.sort for unit in gap)}]"


def how_named(outline: Outline[AlignedFact], label: Label, at: int) -> str:
    """Say how much of a property's names the sentence has, and whether that is near a unit."""
    names, tokens = naming(label), outline.fact.tokens
    near = tokens[outline[max(0, at - 5)].start : outline[min(at + 2, len(outline.units) - 1)].stop]
    for where, words in (("nearby", near), ("elsewhere", tokens)):
        found = names.roots.intersection(map(root, words))
        if found:
            return f"{'named' if any(phrase <= found for phrase in names.phrases) else 'half named'} {where}"
    return "not named"


def content_words(units: Sequence[Chunk]) -> Iterator[Chunk]:
    return (unit for unit in units if unit.sort not in (unit.stem, "be", "WHEN", "VALUE"))


def precision_of(part: Part) -> str:
    if part.mention.kind != "time":
        return "no date"
    dashes = min(date.removeprefix("-").count("-") for date in (part.value, part.mention.value))
    return ("a year", "a month", "a day")[dashes]


def of_the_same_triplet(fact: QualifiedFact) -> Iterator[QualifiedFact]:
    triplet = fact.head.value, fact.relation, fact.tail.value
    return (other for other in fact.others if (other.head.value, other.relation, other.tail.value) == triplet)


def facing(fact: QualifiedFact, other: QualifiedFact) -> list[tuple[Placed, Placed]]:
    return [(fact.tail.mention, other.tail.mention), (fact.value.mention, other.value.mention)]


def distance(first: Placed, second: Placed) -> int:
    """Count the tokens between two mentions. It is negative if they overlap."""
    return max(first.start, second.start) - min(first.stop, second.stop)


def counted(number: int) -> str:
    """Return a small number as it is, and a greater one as its range."""
    if number < 4:
        return str(number)
    return ("4-6", "7-11", "12-19", "20+")[bisect_right((7, 12, 20), number)]
