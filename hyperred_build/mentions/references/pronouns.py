"""The pronouns of the third person, and their mentions."""

import re
from typing import Literal

from hyperred_build.english.rules import pattern, words
from hyperred_build.records.documents import Mention

Agreement = Literal["male", "female", "it", "they"]
"""What a pronoun shows of its referent."""

PRONOUN = pattern("pronoun")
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


def pronoun_mention(pronoun: re.Match[str], item_id: str, source: str) -> Mention:
    return Mention(*pronoun.span(), "item", item_id, source, None if pronoun[0].lower() in NOMINATIVES else "oblique")
