"""Proper names in running text: where one ends, and what it is shortened to."""

import re
from collections.abc import Iterator

from cubere.text import SENTENCE_OPENERS
from hyperred_build.english.names import WORD, folded, names_of, root
from hyperred_build.records.documents import KnownItem
from hyperred_build.records.titles import without_disambiguator

TITLES = frozenset(
    "admiral ambassador archbishop baron bishop captain cardinal chancellor chief coach colonel commander "
    "commissioner congressman congresswoman councillor dame dean director doctor dr editor emperor empress "
    "engineer executive founder general governor head judge justice king lady leader lord manager mayor "
    "member minister miss mr mrs ms officer partner pope premier president prince princess prof professor "
    "queen rep representative rev secretary sen senator sir speaker treasurer chair chairman chairperson "
    "chairwoman ceo cfo cio coo cto mp vp".split()
)
"""What stands before a person's name without being part of it: "Mayor Orr"."""

CLUB_FORMS = frozenset({"afc", "cf", "fc"})
LEGAL_FORMS = CLUB_FORMS | frozenset(
    "ab ag asa bv co corp corporation gmbh inc incorporated limited llc llp lp ltd nv oy plc pty sa spa".split()
)
"""What a name is often written without: "Acme Holdings" for "Acme Holdings Ltd"."""

INSTITUTIONS = frozenset(
    "academy agency airport army assembly association authority award bank board bridge building cathedral "
    "center centre church city club college commission committee council county court cup department district "
    "federation festival foundation hall hospital hotel house institute island lake league library medal "
    "ministry museum office park parliament party police prize province railway republic river road school society "
    "state station street team theatre town trust union university".split()
)
"""What is named after a place or a person, and so is not called by that name alone: "Orby Bank" is not "Orby"."""

BUSINESSES = frozenset(
    "airlines airways associates brands capital company consulting electric electronics energy engineering "
    "enterprises foods group holding holdings industries insurance international laboratories labs logistics "
    "media mills mining motor motors partners pharmaceuticals robotics services shipping software solutions "
    "steel studios systems technologies ventures works".split()
)
"""What ends a firm's name and no person's."""

A_FIRM = frozenset("business company corporation enterprise firm group manufacturer startup".split())

CALENDAR = frozenset(
    "january february march april may june july august september october november december jan feb aug sept "
    "oct nov dec monday tuesday wednesday thursday friday saturday sunday".split()
)
FUNCTION_WORDS = frozenset(map(str.lower, SENTENCE_OPENERS)) | frozenset(
    "a about above according against all along among an and another any are be between can each earlier early "
    "even every few first former had has have here him how i if into is just last late many me meanwhile more "
    "most much my new next no nor not now of once one only or other our out over prior several so some soon "
    "still such than them three through thus to together two until up us was we were what where whether which "
    "who why will within without would yes yesterday yet you your".split()
)

ORDINARY = FUNCTION_WORDS | CALENDAR
"""What has a capital without being a name."""

_CAPITALISED = r"(?:[^\W\d_a-z][\w'’-]*\w|[A-Z]\.)"
_PARTICLE = r"(?: (?:d[aeiou]s?|del|der|den|la|le|v[ao]n|bin|al|y|e))"
_NICKNAME = rf"(?: [\"“(]{_CAPITALISED}[\"”)])"
PERSONAL_NAME = re.compile(rf"(?<![\w'’-]){_CAPITALISED}(?:{_NICKNAME}?{_PARTICLE}{{0,2}} {_CAPITALISED}){{1,7}}")
"""Two or more words as a person's name has them: William "Bill" J. van Orr."""

_NOT_THE_NAME = re.compile(r",.*| (?:of|the) .*| (?:[JS]r\.?|[IVX]+)$")
_PARTICLES = re.compile(r"(?: (?:[a-z']{1,5}|Van|De|Du|La|Le|Von))+ \S+$")
_LONGEST_SURNAME = 3
_OFFICES = frozenset(map(root, TITLES))
_OF_A_THING = LEGAL_FORMS | INSTITUTIONS | BUSINESSES | TITLES | {"the"}


def labels_of(item: KnownItem) -> list[str]:
    return [name for name in (item.name, item.title and without_disambiguator(item.title)) if name]


def is_a_person(item: KnownItem) -> bool | None:
    """Go by the graph's type or gender. Failing those, a name can only show that it is no person's."""
    if item.gender or item.is_human is not None:
        return bool(item.gender or item.is_human)
    name = next(iter(labels_of(item)), "")
    words = [folded(word) for word in WORD.findall(name)]
    is_personal = PERSONAL_NAME.fullmatch(name.removesuffix(".")) and _OF_A_THING.isdisjoint((words[0], words[-1]))
    return None if is_personal or not name else False


def is_an_office(item: KnownItem) -> bool:
    """Tell what people hold, and is worded in many ways, from what has a name of its own."""
    heads = (name.head for name in names_of(item) if name.origin == "name")
    return not is_a_person(item) and any(head in _OFFICES for head in heads)


def surnames(name: str) -> Iterator[str]:
    name = _NOT_THE_NAME.sub("", name)
    words = name.split(" ")[-_LONGEST_SURNAME - 1 :]
    yield words[-1]
    yield from (" ".join(words[first:]) for first in range(1, len(words) - 1))  # Santos Silva
    if particles := _PARTICLES.search(name):
        yield from (particles[0].strip(), particles[0][1].upper() + particles[0][2:])  # van Orr, or Van Orr


def without_legal_form(name: str) -> str:
    words = name.removeprefix("The ").split()
    while len(words) > 1 and (folded(words[-1]) in LEGAL_FORMS or words[-1] == "&"):
        words.pop()
    return " ".join(words).removesuffix(",")


def is_a_firm(item: KnownItem) -> bool:
    ends = {folded(label.rpartition(" ")[2]) for label in labels_of(item)} - CLUB_FORMS
    kinds = {name.lower().rpartition(" ")[2] for name in item.types}
    return bool(ends & LEGAL_FORMS or ends & BUSINESSES or kinds & A_FIRM)


def openings(name: str, *, of_a_firm: bool) -> Iterator[str]:
    """Yield "Acme Steel" and "Acme" for "Acme Steel Holdings Ltd", but nothing shorter for "Orby Savings Bank"."""
    words = without_legal_form(name).split()
    yield from (" ".join(words), name.partition(", ")[0])
    if of_a_firm and not any(word.islower() or folded(word) in INSTITUTIONS for word in words):
        yield from (" ".join(words[:count]) for count in range(1, len(words)) if words[count - 1] != "&")
