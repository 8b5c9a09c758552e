"""Names that the graph lacks. Each gets an id within its document, so that surnames and pronouns can lead to it."""

import re
from collections import ChainMap
from collections.abc import Iterator, Sequence
from dataclasses import replace
from unicodedata import normalize

from cubere.text import Span
from hyperred_build.english.names import VERB, WORD, folded
from hyperred_build.english.proper import FUNCTION_WORDS, TITLES, is_a_person, labels_of
from hyperred_build.mentions.names.short_forms import short_forms
from hyperred_build.mentions.references.pronouns import PRONOUN
from hyperred_build.mentions.references.referents import Referents
from hyperred_build.records.documents import Document, KnownItem, Mention
from hyperred_build.records.titles import without_disambiguator

_STRANGER = "\0"  # no graph's id begins so
_AS_A_SUBJECT = re.compile(rf"['’]s |,? \(|, an? | {VERB}")
_A_SUFFIX = re.compile(r"[JS]r\.?|[A-Z]\.?|[IVX]+")
_DESCRIPTION = re.compile(r"(?:[Tt]h(?:e|is)|[Hh](?:is|er)|[Ii]ts) [a-z]|(?:who|which)$")
_ENDS_IN_A_NAME = re.compile(r"\b(?:[A-Z]\w*|(?:Mrs?|Ms|Dr|[A-Z])\.)$")
_DETERMINER = r"\b(?i:the|this|that|his|her|its|their|our|an?) "


def stranger_id(name: str) -> str:
    return _STRANGER + name


def is_a_stranger(item_id: str) -> bool:
    return item_id.startswith(_STRANGER)


def is_a_name(words: str) -> bool:
    """Tell a name from a pronoun or a description that nothing resolved."""
    return not (PRONOUN.fullmatch(words) or _DESCRIPTION.match(words))


def unlinked_key(name: str, start: int, document: Document) -> str:
    """Return what an unlinked entity's mentions share, given where one of them starts.

    A name is the same entity in every document. A surname or "the company" holds only in its own, and a pronoun that
    nothing resolved only in its place.
    """
    if PRONOUN.fullmatch(name):
        return f"{document.id}#{name}@{start}"
    bare = re.sub(f"^{_DETERMINER}", "", name)
    has_determiner = bare != name or re.search(f"{_DETERMINER}$", document.text[max(0, start - 8) : start])
    is_a_description = not is_a_name(name) or (has_determiner and (" " not in bare or bare.islower()))
    if is_a_description or _is_a_surname(name, document.text):
        return f"{document.id}#{name}"
    return f"name:{' '.join(normalize('NFKC', bare).casefold().split())}"


def _is_a_surname(name: str, text: str) -> bool:
    """Tell whether one word is elsewhere the end of a longer name, as in "Ines Marr" or "Mr. Marr"."""
    if " " in name or name.islower():
        return False
    starts = (found.start() for found in re.finditer(rf" {re.escape(name)}\b", text))
    before = (_ENDS_IN_A_NAME.search(text, max(0, start - 30), start) for start in starts)
    return any(word and word[0].lower() not in FUNCTION_WORDS for word in before)


def is_surely_a_stranger(name: str, document: Document) -> bool:
    """Tell a name that the graph may lack from a description, or from another name for the document's subject."""
    subject = document.item(document.item_id or "")
    of_the_subject = [] if is_a_stranger(subject.item_id) else labels_of(subject)
    own, its = ({folded(word) for word in WORD.findall(text)} for text in (name, " ".join(of_the_subject)))
    is_proper = not (name[0].islower() or name.rpartition(" ")[2].islower())
    return is_proper and is_a_name(name) and (own & its) <= FUNCTION_WORDS


def with_strangers(document: Document, named: Sequence[Mention]) -> tuple[Document, list[Mention]]:
    """Return a document that knows its strangers, and their mentions among the linker's."""
    text = document.text
    spans = list(_unlinked_names(document, named))
    in_full = {span: _mention(span, text[slice(*span)]) for span in spans if " " in text[slice(*span)]}
    strangers = {name: KnownItem(name, name=name[1:]) for name in (stranger_id(text[slice(*span)]) for span in spans)}
    subject = document.item_id or _subject(document, in_full)
    document = replace(document, item_id=subject, items=ChainMap(strangers, document.items))  # type: ignore[arg-type]

    mentions = {span: [_mention(span, text[slice(*span)])] for span in spans}
    for name in named:
        mentions.setdefault(name[:2], []).append(name)
    for span, bearers, is_personal in short_forms(document, sorted([*named, *in_full.values()]), subject):
        is_open = span in spans or span not in mentions or (is_personal and mentions[span][0].source != "link")
        if is_open and span not in in_full and len(bearers) == 1 and bearers[0] and is_a_stranger(bearers[0]):
            mentions[span] = [Mention(*span, "item", bearers[0], "surname" if is_personal else "name")]
    return document, sorted(mention for listed in mentions.values() for mention in listed)


def _unlinked_names(document: Document, named: Sequence[Mention]) -> Iterator[Span]:
    """Yield the proper names outside the linker's. A person's comes without the titles before it."""
    characters = list(document.text)
    for start, stop, *_ in named:
        characters[start:stop] = "·" * (stop - start)
    referents = Referents(replace(document, text="".join(characters)), ())
    found = [(sentence[0], *name[:2]) for sentence in document.sentences for name in referents.within(*sentence, ())]
    within_a_sentence = {document.text[start:stop] for opening, start, stop in found if start > opening}
    for _, start, stop in found:
        name = document.text[start:stop]
        # "Built" and "Most" owe their capitals to the start of a sentence.
        is_proper = " " in name or name in within_a_sentence or _AS_A_SUBJECT.match(document.text, stop)
        if is_proper and not _A_SUFFIX.fullmatch(name):
            words = name.split(" ")
            titled = max((at for at, word in enumerate(words[:-1], 1) if folded(word) in TITLES), default=0)
            if titled and words[titled][0].isupper() and not _is_a_thing(words[titled:]):
                start += len(" ".join(words[:titled])) + 1
            yield start, stop


def _is_a_thing(words: list[str]) -> bool:
    return len(words) > 1 and is_a_person(KnownItem("", name=" ".join(words))) is False


def _subject(document: Document, in_full: dict[Span, Mention]) -> str | None:
    """The stranger whose name is the title, or is the first in bold."""
    titled = stranger_id(without_disambiguator(document.title))
    return next(
        (name.value for span, name in in_full.items() if name.value == titled or span in document.bold[:1]), None
    )


def _mention(span: Span, name: str) -> Mention:
    return Mention(*span, "item", stranger_id(name), "name")
