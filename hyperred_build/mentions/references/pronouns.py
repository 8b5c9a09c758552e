"""The pronouns, and their mentions."""

import re
from typing import Literal

from hyperred_build.english.rules import pattern, words
from hyperred_build.records.documents import Mention

Agreement = Literal["male", "female", "it", "they"]
"""What a pronoun shows of its referent."""

PRONOUN = pattern("pronoun")
THIRD_PERSON = pattern("third_person")
FIRST_PERSON = pattern("first_person")
AGREEMENTS: dict[str, Agreement] = {
    "he": "male",
    "him": "male",
    "his": "male",
    "she": "female",
    "her": "female",
    "it": "it",
    "its": "it",
    "they": "they",
    "their": "they",
}
GENDERS = ("male", "female")
NOMINATIVES = words("nominative_pronouns")
_BEFORE_THE_PRONOUN_I = pattern("before_the_pronoun_i")


def is_a_numeral(text: str, pronoun: re.Match[str]) -> bool:
    """Tell the "I" of "Charles I" and "type I" from the one that follows a mark, a verb or a function word."""
    return pronoun[0] == "I" and not _BEFORE_THE_PRONOUN_I.search(text[max(0, pronoun.start() - 20) : pronoun.start()])


def pronoun_mention(pronoun: re.Match[str], item_id: str, source: str) -> Mention:
    return Mention(*pronoun.span(), "item", item_id, source, None if pronoun[0].lower() in NOMINATIVES else "oblique")
