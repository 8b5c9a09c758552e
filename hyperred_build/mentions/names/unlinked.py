"""Names that the graph lacks. Each gets an id within its document, so that surnames and pronouns can lead to it."""

import re
from collections import ChainMap, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from cubere.text import Span
from hyperred_build.english.names import folded
from hyperred_build.english.proper import ORDINARY, TITLES, may_be_personal
from hyperred_build.english.rules import pattern
from hyperred_build.mentions.names.matching import Words
from hyperred_build.mentions.names.short_forms import short_forms
from hyperred_build.mentions.names.spelling import Spelling
from hyperred_build.records.documents import Document, KnownItem, Mention
from hyperred_build.records.titles import without_disambiguator

_UNLINKED = "\0"  # no graph's id begins so


def unlinked_id(name: str) -> str:
    return _UNLINKED + name


def is_unlinked(item_id: str) -> bool:
    return item_id.startswith(_UNLINKED)


def with_unlinked(document: Document, named: Sequence[Mention]) -> tuple[Document, list[Mention]]:
    """Return a document that knows its unlinked names as items, and their mentions among any linker's."""
    names = {(start, stop): document.text[start:stop] for start, stop in unlinked_names(document, named)}
    unlinked = {span: Mention(*span, "item", unlinked_id(name), "name") for span, name in names.items()}
    in_full = {span: unlinked[span] for span, name in names.items() if " " in name}
    items = {unlinked_id(name): KnownItem(unlinked_id(name), name=name) for name in names.values()}
    subject = document.item_id or _subject(document, in_full)
    document = replace(document, item_id=subject, items=ChainMap(items, document.items))  # type: ignore[arg-type]

    mentions = defaultdict(list)
    for mention in (*unlinked.values(), *named):
        mentions[mention.span].append(mention)
    full_names = sorted([*named, *in_full.values()])
    for span, (bearer, *others), is_personal in short_forms(document, Words(document.text), full_names, subject):
        is_open = is_personal or span in unlinked or span not in mentions
        if is_open and span not in in_full and not others and is_unlinked(bearer):
            mentions[span] = [Mention(*span, "item", bearer, "surname" if is_personal else "name")]
    return document, sorted(mention for listed in mentions.values() for mention in listed)


def unlinked_names(document: Document, named: Sequence[Mention]) -> list[Span]:
    """Return the proper names outside the given mentions. A person's comes without the titles before it."""
    characters = list(document.text)
    for name in named:
        characters[name.start : name.stop] = "·" * (name.stop - name.start)
    spelling = Spelling("".join(characters))
    found = []
    within_a_sentence = set()
    for sentence_start, sentence_stop in document.sentences:
        for proper in pattern("proper_name").finditer(spelling.text, sentence_start, sentence_stop):
            if name_words := _name_words(proper, spelling):
                written = " ".join(name_words)
                found.append((proper.end(), written, name_words))
                if proper.end() - len(written) > sentence_start:
                    within_a_sentence.add(written)
    # "Built" and "Most" owe their capitals to the start of a sentence.
    return [
        (stop - len(_without_titles(name_words)), stop)
        for stop, written, name_words in found
        if len(name_words) > 1 or written in within_a_sentence or pattern("after_a_subject").match(document.text, stop)
    ]


def _name_words(proper: re.Match[str], spelling: Spelling) -> list[str]:
    """Return capitalised words without the ordinary ones before them, or nothing for an office or an adjective."""
    start, words = proper.start(), proper[0].split()
    while words and (words[0].lower() in ORDINARY or spelling.may_be_a_common_word(start, words[0])):
        start += len(words.pop(0)) + 1
    if not words or folded(words[-1]) in TITLES or (folded(words[0]) in TITLES and "of" in words):
        return []
    if len(words) == 1:
        following = spelling.text[proper.end() : proper.end() + 2]
        is_an_adjective = pattern("nationality").search(words[0]) and following.startswith(" ") and following.islower()
        if is_an_adjective or len(folded(words[0])) == 1 or pattern("generation").fullmatch(words[0]):
            return []
    return words


def _without_titles(words: list[str]) -> str:
    """Return "Ada Orr" for "Acme President Ada Orr", but all of "General Steel Works"."""
    titles = [number for number, word in enumerate(words[:-1]) if folded(word) in TITLES]
    rest = words[titles[-1] + 1 :] if titles else words
    is_personal = rest[0][0].isupper() and (len(rest) == 1 or may_be_personal(" ".join(rest)))
    return " ".join(rest if is_personal else words)


def _subject(document: Document, in_full: dict[Span, Mention]) -> str | None:
    """Return the id of the unlinked name that is the title, or is the first in bold."""
    titled = unlinked_id(without_disambiguator(document.title))
    subjects = (name.value for span, name in in_full.items() if name.value == titled or span in document.bold[:1])
    return next(subjects, None)
