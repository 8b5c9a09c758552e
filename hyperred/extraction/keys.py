"""Which unlinked mentions stand for one entity in an extraction's output, and which may be new to the graph."""

import re
from unicodedata import normalize

from hyperred_build.english.names import WORD, folded
from hyperred_build.english.proper import FUNCTION_WORDS, labels_of
from hyperred_build.english.rules import pattern
from hyperred_build.mentions.names.unlinked import is_unlinked
from hyperred_build.mentions.references.pronouns import PRONOUN
from hyperred_build.records.documents import Document


def is_a_name(words: str) -> bool:
    """Tell a name from a pronoun or a description that nothing resolved."""
    return not (PRONOUN.fullmatch(words) or pattern("unresolved_description").match(words))


def unlinked_key(name: str, start: int, document: Document) -> str:
    """Return what an unlinked entity's mentions share, given where one of them starts.

    A name is the same entity in every document. A surname or "the company" holds only in its own, and a pronoun that
    nothing resolved only in its place.
    """
    if PRONOUN.fullmatch(name):
        return f"{document.id}#{name}@{start}"
    determiner = pattern("determiner_of_a_noun")
    opening = determiner.match(name)
    bare = name[opening.end() :] if opening else name
    follows_one = any(found.end() == start for found in determiner.finditer(document.text, max(0, start - 8), start))
    is_a_description = not is_a_name(name) or ((opening or follows_one) and (" " not in bare or bare.islower()))
    if is_a_description or _is_a_surname(name, document.text):
        return f"{document.id}#{name}"
    return f"name:{' '.join(normalize('NFKC', bare).casefold().split())}"


def is_a_new_name(name: str, document: Document) -> bool:
    """Tell a name that the graph may lack from a description, or from another name for the document's subject."""
    subject = document.item(document.item_id or "")
    subject_labels = [] if is_unlinked(subject.item_id) else labels_of(subject)
    shared = _folded_words(name) & _folded_words(" ".join(subject_labels))
    is_proper = not (name[0].islower() or name.rpartition(" ")[2].islower())
    return is_proper and is_a_name(name) and shared <= FUNCTION_WORDS


def _is_a_surname(name: str, text: str) -> bool:
    """Tell whether one word is elsewhere the end of a longer name, as in "Ines Marr" or "Mr. Marr"."""
    if " " in name or name.islower():
        return False
    starts = (found.start() for found in re.finditer(rf" {re.escape(name)}\b", text))
    before = (pattern("before_a_surname").search(text, max(0, start - 30), start) for start in starts)
    return any(word and word[0].lower() not in FUNCTION_WORDS for word in before)


def _folded_words(text: str) -> set[str]:
    return {folded(word) for word in WORD.findall(text)}
