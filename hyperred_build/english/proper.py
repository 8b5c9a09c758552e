"""Proper names: what kind of thing one shows its bearer to be, and what it is shortened to."""

from collections.abc import Iterator
from functools import lru_cache

from hyperred_build.english.names import WORD, folded, names_of, root
from hyperred_build.english.rules import pattern, words
from hyperred_build.records.documents import KnownItem
from hyperred_build.records.titles import without_disambiguator

TITLES = words("titles")
CLUB_FORMS = words("club_forms")
LEGAL_FORMS = words("legal_forms")
INSTITUTIONS = words("institutions")
BUSINESSES = words("business_words")
A_FIRM = words("firm_nouns")
FUNCTION_WORDS = words("function_words")
PERSONAL_NAME = pattern("personal_name")

ORDINARY = FUNCTION_WORDS | words("calendar")
"""What has a capital without being a name."""

OF_A_THING = LEGAL_FORMS | INSTITUTIONS | BUSINESSES
"""What is part of no person's name."""

_LONGEST_SURNAME = 3
_OFFICES = frozenset(map(root, TITLES))
_NO_END_OF_A_PERSONAL_NAME = OF_A_THING | TITLES | {"the"}


def labels_of(item: KnownItem) -> list[str]:
    """Return an item's label and its article's title, as far as it has them."""
    return [name for name in (item.name, item.title and without_disambiguator(item.title)) if name]


def is_a_person(item: KnownItem) -> bool | None:
    """Return what the graph's type or gender says. Failing those, a name can only show that it is no person's."""
    if item.gender or item.is_human is not None:
        return bool(item.gender or item.is_human)
    labels = labels_of(item)
    return None if not labels or may_be_personal(labels[0]) else False


@lru_cache(maxsize=50_000)
def may_be_personal(name: str) -> bool:
    """Tell whether a name has the form of a person's."""
    if not PERSONAL_NAME.fullmatch(name.removesuffix(".")):
        return False
    written = WORD.findall(name)
    return _NO_END_OF_A_PERSONAL_NAME.isdisjoint((folded(written[0]), folded(written[-1])))


def is_an_office(item: KnownItem) -> bool:
    """Tell what people hold, and is worded in many ways, from what has a name of its own."""
    heads = (name.head for name in names_of(item) if name.origin == "name")
    return not is_a_person(item) and any(head in _OFFICES for head in heads)


def is_a_firm(item: KnownItem) -> bool:
    ends = {folded(label.rpartition(" ")[2]) for label in labels_of(item)} - CLUB_FORMS
    kinds = {name.lower().rpartition(" ")[2] for name in item.types}
    return bool(ends & LEGAL_FORMS or ends & BUSINESSES or kinds & A_FIRM)


def surnames(name: str) -> Iterator[str]:
    """Yield what a person's surname may be: "Silva" and "Santos Silva", or "van Orr" and "Van Orr"."""
    name = pattern("after_a_surname").sub("", name)
    last_words = name.split(" ")[-_LONGEST_SURNAME - 1 :]
    yield last_words[-1]
    for first in range(1, len(last_words) - 1):
        yield " ".join(last_words[first:])
    if with_particles := pattern("surname_with_particles").search(name):
        surname = with_particles[0].strip()
        yield surname
        yield surname[0].upper() + surname[1:]


def without_legal_form(name: str) -> str:
    """Return "Acme Holdings" for "The Acme Holdings, Ltd"."""
    kept = name.removeprefix("The ").split()
    while len(kept) > 1 and (folded(kept[-1]) in LEGAL_FORMS or kept[-1] == "&"):
        kept.pop()
    return " ".join(kept).removesuffix(",")


def openings(name: str, *, of_a_firm: bool) -> Iterator[str]:
    """Yield "Acme Steel" and "Acme" for "Acme Steel Holdings Ltd", but nothing shorter for "Orby Savings Bank"."""
    kept = without_legal_form(name).split()
    yield " ".join(kept)
    yield name.partition(", ")[0]
    if of_a_firm and not any(word.islower() or folded(word) in INSTITUTIONS for word in kept):
        for count in range(1, len(kept)):
            if kept[count - 1] != "&":
                yield " ".join(kept[:count])
