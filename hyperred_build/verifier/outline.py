"""A fact's sentence in outline: "HEAD be hold as NAME WHEN and as TAIL VALUE".

Names and dates shrink to one unit each, so that sentences of one shape look alike whatever they are about.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Generic, NamedTuple, TypeVar

from hyperred_build.english.cues import DENIALS, PHRASAL, SKIPPED, VERBS, word
from hyperred_build.verifier.facts import AlignedFact, Placed

NAMES = frozenset({"NAME", "RIVAL"})
"""A rival is the tail of another fact with this relation: the other office, or the other prize."""

_DATE_OPENERS = frozenset("in on from since between until during by as of to through (".split())
_DATE_JOINTS = frozenset("to until till through - / and or , from in on between since".split())
_NAME_JOINTS = frozenset({"of", "-", "&", "'s"})
_PHRASAL_VERBS = frozenset(phrase.split()[0] for phrase in PHRASAL)


class Chunk(NamedTuple):
    start: int  # in tokens
    stop: int
    stem: str  # of a date, the word that opens it
    sort: str


_EDGE = Chunk(0, 0, "EDGE", "EDGE")
_OWN_SORTS = ("HEAD", "TAIL", "VALUE")

FactT = TypeVar("FactT", bound=AlignedFact, covariant=True)


class Outline(Generic[FactT]):
    def __init__(self, fact: FactT) -> None:
        self.fact = fact
        value_is_a_date = fact.value is not None and fact.value.mention.kind == "time"
        self.units = _with_whole_dates(_with_whole_names(_units(fact)), value_is_a_date)
        self.sorts = [unit.sort for unit in self.units]
        self.places = [self.sorts.index(sort) for sort in _OWN_SORTS[: len(fact.parts)]]  # of the fact's parts
        self.head, self.tail = self.places[:2]

    @property
    def value(self) -> int:
        return self.places[2]

    def __getitem__(self, index: int) -> Chunk:
        return self.units[index] if 0 <= index < len(self.units) else _EDGE

    def between(self, first: int, second: int) -> list[Chunk]:
        return self.units[min(first, second) + 1 : max(first, second)]

    def token(self, index: int) -> str:
        return word(self.fact.tokens[index]).stem if 0 <= index < len(self.fact.tokens) else "EDGE"

    def verb_before(self, index: int) -> int:
        """Return the place of the nearest verb before a unit, or -1."""
        return next((at for at in range(index - 1, -1, -1) if self.sorts[at] in VERBS or self.sorts[at] in DENIALS), -1)

    def verb_after(self, index: int) -> int:
        return next((at for at in range(index + 1, len(self.sorts)) if self.sorts[at] in VERBS), -1)

    def is_owner(self, unit: Chunk) -> bool:
        """Tell whether a unit is a word such as "her", which starts no clause of its own."""
        return word(self.fact.tokens[unit.start]).sort == "owner"

    def voice(self, verb: int) -> str:
        is_passive = self[verb - 1].stem in ("was", "were", "is", "are", "been", "be") or self[verb + 1].stem == "by"
        return "passive" if is_passive and not self.fact.tokens[self[verb].start].endswith("ing") else "active"

    @cached_property
    def order(self) -> str:
        return " ".join(self.sorts[at] for at in sorted(self.places))

    @cached_property
    def speaker(self) -> int:
        """The head's mention that is nearest before the tail, whichever of them the fact was given."""
        return next((at for at in range(self.tail - 1, -1, -1) if self.sorts[at] in ("HEAD", "SELF")), self.head)


def _units(fact: AlignedFact) -> Iterator[Chunk]:
    marked, words, index = _marked(fact), _words(tuple(fact.tokens)), 0
    while index < len(words):
        unit = words[index]
        if index in marked:
            stop, sort = marked[index]
            yield Chunk(index, stop, sort, sort)
            index = stop
        elif unit and (unit.stop == index + 1 or index + 1 not in marked):
            yield unit
            index = unit.stop
        else:
            index += 1


@lru_cache(maxsize=1)
def _words(tokens: tuple[str, ...]) -> list[Chunk | None]:
    """Return the unit that starts at each token, were it in no mention. The facts of a sentence come together."""
    return [_word_at(tokens, index) for index in range(len(tokens))]


def _word_at(tokens: Sequence[str], index: int) -> Chunk | None:
    token, stop = tokens[index], index + 1
    if token in "'’" and stop < len(tokens) and tokens[stop] in ("s", "t"):
        stem, sort = ("'s", "'s") if tokens[stop] == "s" else word("not")
        return Chunk(index, stop + 1, stem, sort)
    if token.lower() in SKIPPED:
        return None
    if index and token[0].isupper():
        return Chunk(index, stop, "NAME", "NAME")
    if token[0].isdigit():
        return Chunk(index, stop, "NUMBER", "NUMBER")
    if word(token).stem in _PHRASAL_VERBS:  # "turned down" and "turned it down" are one verb
        following = [later for later in tokens[stop : stop + 2] if later not in ("it", "them", "-")]
        token = PHRASAL.get(" ".join([word(token).stem, *following[:1]]), token)
    return None if token in SKIPPED else Chunk(index, stop, *word(token))


def _marked(fact: AlignedFact) -> dict[int, tuple[int, str]]:
    """Return the end and the sort of each mention, by its start. Where two overlap, the fact's own comes first."""
    rivals = {other.tail.value for other in fact.others if other.relation == fact.relation}
    own = [(part.mention, sort) for part, sort in zip(fact.parts, _OWN_SORTS, strict=False)]
    others = [(mention, _sort(fact, mention, rivals)) for mention in sorted(fact.mentions, key=_precedence)]
    marked: dict[int, tuple[int, str]] = {}
    taken: set[int] = set()
    for mention, sort in own + others:
        covered = range(mention.start, mention.stop)
        if sort and taken.isdisjoint(covered):
            marked[mention.start] = mention.stop, sort
            taken.update(covered)
    return marked


def _precedence(mention: Placed) -> tuple[bool, int, float]:
    """Return a key that puts dates first, then longer mentions, then closer ones."""
    return mention.kind != "time", mention.start - mention.stop, -mention.closeness


def _sort(fact: AlignedFact, mention: Placed, rivals: set[str]) -> str:
    if mention.kind != "item":
        return "WHEN" if mention.kind == "time" else "NUMBER"
    if mention.value == fact.head.value:
        return "SELF"
    if mention.value in rivals and mention.value != fact.tail.value:
        return "RIVAL"
    first = fact.tokens[mention.start]
    return "" if first.islower() or word(first).sort in ("pronoun", "owner") else "NAME"


def _with_whole_names(units: Iterator[Chunk]) -> list[Chunk]:
    """Join "Minister of Foreign Affairs" into one name."""
    joined: list[Chunk] = []
    for unit in units:
        back = 2 if len(joined) > 1 and joined[-1].sort in _NAME_JOINTS else 1
        if unit.sort in NAMES and joined and joined[-back].sort in NAMES:
            sort = "RIVAL" if "RIVAL" in (unit.sort, joined[-back].sort) else "NAME"
            joined[-back:] = [Chunk(joined[-back].start, unit.stop, sort, sort)]
        else:
            joined.append(unit)
    return joined


def _with_whole_dates(units: Sequence[Chunk], value_is_a_date: bool) -> list[Chunk]:
    """Join "from 1990 to 1994 and in 1998" into one unit, which is the value if it holds the value."""
    dates = ("WHEN", "VALUE") if value_is_a_date else ("WHEN",)
    joined: list[Chunk] = []
    for unit in units:
        if unit.sort == ")" and joined and joined[-1].stem == "(" and joined[-1].sort in dates:
            joined[-1] = joined[-1]._replace(stop=unit.stop)
        elif unit.sort in dates:
            back = len(joined)
            while back and len(joined) - back < 3 and joined[back - 1].sort in _DATE_JOINTS:
                back -= 1
            if back and joined[back - 1].sort in dates:
                sort = "VALUE" if "VALUE" in (unit.sort, joined[back - 1].sort) else "WHEN"
                joined[back - 1 :] = [joined[back - 1]._replace(stop=unit.stop, sort=sort)]
            elif joined and joined[-1].sort in _DATE_OPENERS:
                joined[-1] = joined[-1]._replace(stop=unit.stop, sort=unit.sort)
            else:
                joined.append(unit._replace(stem="bare"))
        else:
            joined.append(unit)
    return joined
