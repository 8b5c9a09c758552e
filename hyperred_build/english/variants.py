"""Other ways to write all of a name."""

import re
from collections.abc import Iterator

from hyperred_build.english.names import folded
from hyperred_build.english.proper import OF_A_THING
from hyperred_build.english.rules import pattern, spellings

_LEGAL_FORMS = spellings("abbreviated_legal_forms")
_OFFICES = spellings("abbreviated_offices")
_COUNTERPARTS = {
    one.lower(): other
    for short, long in (_LEGAL_FORMS | _OFFICES).items()
    for one, other in ((short, long), (long, short))
}
_WITH_A_COUNTERPART = re.compile(
    rf"(?ai)(?<= )(?:{'|'.join([*_LEGAL_FORMS, *_LEGAL_FORMS.values()])})(?=\.?\Z)"
    rf"|\b(?:{'|'.join([*_OFFICES.values(), *_OFFICES])})\b"
)


def variants(name: str) -> Iterator[str]:
    """Yield "Acme Limited" for "Acme Ltd", "Ada Orr" for "Orr, Ada", "J.R. Orr" for "J. R. Orr", "IL6" for "IL-6"."""
    yield _WITH_A_COUNTERPART.sub(lambda found: _COUNTERPARTS[found[0].lower()], name)
    inverted = pattern("inverted_name").match(name) if ", " in name else None
    if inverted and folded(name.rpartition(" ")[2]) not in OF_A_THING:
        name = f"{inverted['given']} {inverted['surname']}"
        yield name
    for joint, mark in ((pattern("between_initials"), " "), (pattern("joint_of_a_code"), "-")):
        if joint.search(name):
            yield joint.sub("", name)
            yield joint.sub(mark, name)
