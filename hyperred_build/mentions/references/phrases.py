"""Common nouns that stand for something: "the city", "the Swiss bank's", and the nouns that define a name."""

from collections.abc import Iterator
from typing import NamedTuple

from hyperred_build.english.names import ends_its_phrase
from hyperred_build.english.rules import pattern, words

_DEFINITE_PHRASE = pattern("definite_phrase")
_COMPLETES_A_PHRASE = pattern("completes_a_phrase")
_NATIONALITY = pattern("nationality")
_AFTER_THE_HEAD_NOUN = pattern("after_the_head_noun")
_END_OF_A_DEFINITION = pattern("end_of_a_definition")
_LAST_WORD_OF_A_CONJUNCT = pattern("last_word_of_a_conjunct")
_FUNCTION_WORDS = words("function_words")
_LONGEST_DEFINITION = 200  # characters


class DefiniteDescription(NamedTuple):
    start: int
    stop: int
    noun: str  # as it is written


def definite_phrases(text: str, start: int, stop: int) -> Iterator[DefiniteDescription]:
    """Yield each definite phrase that nothing completes.

    One word may stand before the noun if it adds nothing new: a nationality, or a word that the text has used.
    """
    for phrase in _DEFINITE_PHRASE.finditer(text, start, stop):
        first = phrase["first"]
        if ends_its_phrase(text, phrase.end("first")):
            noun, end = first, phrase.end("first")
        elif phrase["second"] and ends_its_phrase(text, phrase.end("second")):
            is_familiar = first.islower() and text.find(f" {first} ", 0, phrase.start()) >= 0
            if not (is_familiar or _NATIONALITY.search(first)):
                continue
            noun, end = phrase["second"], phrase.end("second")
        else:
            continue
        if noun not in _FUNCTION_WORDS and not _COMPLETES_A_PHRASE.match(text, end):
            yield DefiniteDescription(phrase.start(), end, noun)


def head_noun(phrase: str) -> str:
    """Return "commune" for "commune of France"."""
    return _AFTER_THE_HEAD_NOUN.split(phrase, 1)[0].rpartition(" ")[2].lower()


def defining_nouns(text: str, start: int) -> list[str]:
    """Return "village" and "parish" where the text goes on "large village and civil parish in Kent"."""
    definition = text[start : start + _LONGEST_DEFINITION].partition("\n")[0]
    end = _END_OF_A_DEFINITION.search(definition)
    if not end:
        return _LAST_WORD_OF_A_CONJUNCT.findall(definition)
    nouns = _LAST_WORD_OF_A_CONJUNCT.findall(definition[: end.start()])
    if end[0].endswith("ing"):  # spelling cannot tell "an old building in" from "a firm operating in"
        nouns.append(end[0].strip())
    return nouns
