"""Wrong copies of Wikipedia's stated facts.

A sentence may state facts that the graph lacks, so the rules leave out the copies that are often right by chance.
"""

import math
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from benchmarks.verifier.builds import Aligned
from hyperred_build.verifier.facts import AlignedFact, Label, Part, Placed

START, END = "P580", "P582"

_OVERLAPPING = [
    set(group.split())
    for group in (
        "P39 P106 P97 P31 P463 P108 P2868 P1344 P3602",  # offices, jobs and titles
        "P166 P1411 P97 P1344 P463 P39 P793 P800",  # honours
        "P54 P463 P108 P361 P6087 P118 P641 P1344",  # teams
        "P102 P463 P361 P241",
        "P69 P463 P108",
        "P131 P276 P17 P159 P361 P551 P937 P27 P19 P740 P30 P1376 P669 P115 P47 P206",  # places
        "P6 P35 P488 P169 P1037 P4791",  # leaders
        "P127 P749 P137 P361 P176 P123 P466 P1535 P750 P449",  # owners and operators
        "P161 P175 P725 P710 P1346 P1923 P2438",  # those who take part
        "P179 P361 P31 P279 P1441 P3450 P118 P1435 P793 P81",  # wholes and classes
        "P26 P451 P1327",
    )
]
"""Relations of which one often holds where another does."""
_SYMMETRIC = {"P26", "P451", "P1327", "P47", "P197", "P530"}
_OPPOSITES = [
    (Label(one, (one_name,), one), Label(other, (other_name,), other))
    for one, one_name, other, other_name in (
        (START, "start time", END, "end time"),
        ("P1365", "replaces", "P1366", "replaced by"),
        ("P155", "follows", "P156", "followed by"),
        ("P1350", "number of matches played/races/starts", "P1351", "number of points/goals/set scored"),
    )
]
_OPPOSITE_OF = {one.property_id: other for pair in _OPPOSITES for one, other in (pair, pair[::-1])}
_LIST_WORDS = {",", "and", "or", "the", "(", ")", "-", "–", "/", '"', "&", "as", "in", "of"}


class Spoilt(NamedTuple):
    fact: AlignedFact
    changed: str  # head, relation, tail, qualifier or value
    original: Aligned


def spoilt_copies(stated: Sequence[Aligned], seed: int = 0) -> Iterator[Spoilt]:
    """Spoil each stated fact in ways that no other fact of its sentence bears out."""
    relations: dict[tuple[str, str], Counter[Label]] = defaultdict(Counter)
    for aligned in stated:
        relations[_shape(aligned.fact)][aligned.fact.relation] += 1
    for aligned in stated:
        fact = aligned.fact
        rng = random.Random(f"{seed} {fact.fact_id}")
        known = {_spans(other) for other in (fact, *fact.others)}
        for copy, changed in _copies(fact, relations[_shape(fact)], rng):
            if _spans(copy) not in known:
                yield Spoilt(copy, changed, aligned)


def misnamed_copies(stated: Sequence[Aligned], rng: random.Random) -> Iterator[AlignedFact]:
    """Give each tail the name of a like one, such as "Minister of Defence" for the words "Minister of Justice"."""
    names: dict[Label, set[str]] = defaultdict(set)
    for aligned in stated:
        names[aligned.fact.relation].add(aligned.fact.tail.name or "")
    for fact in (aligned.fact for aligned in stated if aligned.fact.tail.name):
        sentence = _long_words(" ".join(fact.tokens))
        named = _long_words(fact.words(fact.tail)) & _long_words(fact.tail.name)
        like = [
            name
            for name in names[fact.relation]
            if named & _long_words(name) and named - _long_words(name) and _long_words(name) - sentence
        ]
        if like:
            closest = sorted(like, key=lambda name: (-len(named & _long_words(name)), name))[:5]
            yield replace(fact, tail=fact.tail._replace(name=rng.choice(closest)))


@cache
def _long_words(text: str) -> frozenset[str]:
    """Return the first letters of each word of some length, so that "Senator" and "Senate" are one."""
    return frozenset(re.findall(r"\b(\w{4,5})\w*", text.lower())) - {"membe"}


def _copies(fact: AlignedFact, relations: Counter[Label], rng: random.Random) -> Iterator[tuple[AlignedFact, str]]:
    relation = fact.relation.property_id
    if values := _stand_ins(fact, fact.value):
        yield replace(fact, value=rng.choice(values)), "value"
    if (tails := _stand_ins(fact, fact.tail)) and rng.random() < 0.5:
        yield replace(fact, tail=rng.choice(tails)), "tail"
    if (heads := _stand_ins(fact, fact.head)) and rng.random() < 0.4:
        yield replace(fact, head=rng.choice(heads), life=()), "head"
    if fact.tail.mention.kind == "item" and relation not in _SYMMETRIC and rng.random() < 0.1:
        yield replace(fact, head=fact.tail, tail=fact.head, life=()), "head"
    if (opposite := _OPPOSITE_OF.get(fact.qualifier.property_id)) and rng.random() < 0.6:
        yield replace(fact, qualifier=opposite), "qualifier"
    near = {relation}.union(*(group for group in _OVERLAPPING if relation in group))
    others = [label for label in relations if label.property_id not in near]
    if others and rng.random() < 0.5:
        (other,) = rng.choices(others, [math.sqrt(relations[label]) for label in others])
        yield replace(fact, relation=other), "relation"


def _stand_ins(fact: AlignedFact, part: Part) -> list[Part]:
    """Return the other mentions that could take a part's place."""
    own = [fact.head.mention, fact.tail.mention, fact.value.mention]
    dates = [mention for mention in fact.mentions if mention.kind == "time" != part.mention.kind]
    return [
        Part(mention, mention.value)
        for mention in fact.mentions
        if mention.kind == part.mention.kind
        and mention.closeness == 1
        and all(mention.value != other.value for other in own)
        and all(mention.stop <= other.start or other.stop <= mention.start for other in (*own, *dates))
        and not _are_listed_together(fact, mention, part.mention)
    ]


def _are_listed_together(fact: AlignedFact, one: Placed, other: Placed) -> bool:
    """Tell whether only names, numbers and joining words part two mentions that are not a period's ends."""
    between = fact.tokens[min(one.stop, other.stop) : max(one.start, other.start)]
    is_a_list = all(token in _LIST_WORDS or not token.islower() for token in between)
    return is_a_list and {one.role, other.role} != {"start", "end"}


def _shape(fact: AlignedFact) -> tuple[str, str]:
    return fact.tail.mention.kind, fact.qualifier.property_id


def _spans(fact: AlignedFact) -> tuple[object, ...]:
    tail, value = fact.tail.mention, fact.value.mention
    return fact.head.value, fact.relation, tail.start, tail.stop, fact.qualifier.property_id, value.start, value.stop
