"""The linker: it takes the names to look for, matches them, and chooses among the items that bear them."""

from collections import ChainMap, Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from hyperred_build.engine.collaborator import Context
from hyperred_build.english.proper import is_an_office
from hyperred_build.mentions.names.candidates import find_candidates
from hyperred_build.mentions.names.disambiguation import Disambiguation, Neighbours
from hyperred_build.mentions.names.fuzzy import adds_no_name, fuzzy_matches
from hyperred_build.mentions.names.gazetteer import Gazetteer, Lookup
from hyperred_build.mentions.names.markup import expected_names, marked_names, marked_wordings
from hyperred_build.mentions.names.matching import NameIndex, Words
from hyperred_build.records.documents import Coverage, Document, Linker, Mention, with_introduction_apart


@dataclass(frozen=True)
class NameLinker(Linker):
    """Links whole names and their short forms, then adds another linker's mentions, and then fuzzy matches.

    With a gazetteer it looks for all the graph's names. Without one it looks for those that a document's subject and
    links give reason to expect, and needs nothing of the graph but what the `candidates` stage hands it.
    """

    gazetteer: Gazetteer | None = None
    then: Linker | None = None

    def link(self, documents: Sequence[Document], context: Context) -> Iterator[list[Mention]]:
        lookups = self.gazetteer.look_up(documents, context) if self.gazetteer else [None] * len(documents)
        further = self.then.link(documents, context) if self.then else [()] * len(documents)
        for document, lookup, others in zip(documents, lookups, further, strict=True):
            yield with_introduction_apart(document, partial(_link, document, lookup, list(others), context.dropped))


def link_names(document: Document) -> list[Mention]:
    """Return a document's mentions of the items that it gives reason to expect, without fuzzy matches."""
    words = Words(document.text)
    return _disambiguation(document, words, None).mentions(words)


def added_to(
    named: Sequence[Mention], others: Sequence[Mention], document: Document, dropped: Counter[str]
) -> list[Mention]:
    """Return the named mentions, and the others where they overlap none of those and no editor's link."""
    mentions = list(named)
    if not others:
        return mentions
    taken = Coverage(len(document.text), [*(name.span for name in named), *(link.span for link in document.links)])
    for mention in others:
        if any(taken.at[mention.start : mention.stop]):
            dropped[f"{mention.source.capitalize()}'s link overlaps an editor's link or a known name"] += 1
        else:
            mentions.append(mention)
    return mentions


def _link(
    whole: Document, lookup: Lookup | None, others: Sequence[Mention], dropped: Counter[str], document: Document
) -> list[Mention]:
    """Return the mentions of a whole document or of its introduction. Drops are counted once, for the whole."""
    dropped = dropped if document is whole else Counter()
    words = Words(document.text)
    choice = _disambiguation(document, words, lookup)
    others = [mention for mention in others if mention.stop <= len(document.text)]
    named = added_to(choice.mentions(words), others, document, dropped)
    if choice.within_longer_names:
        dropped["known name within a longer one"] += len(choice.within_longer_names)
    if choice.ambiguous:
        dropped["ambiguous name that no statement settles"] += len(choice.ambiguous)
    fuzzy = (
        _fuzzy_matches_of_any_head(choice, words, named, lookup) if lookup else fuzzy_matches(document, words, named)
    )
    return sorted([*named, *fuzzy])


def _disambiguation(document: Document, words: Words, lookup: Lookup | None) -> Disambiguation:
    if not lookup:
        document = _with_its_subject(document)
        marked = marked_names(document)
        candidates = find_candidates(words, NameIndex.of(expected_names(document, marked)), marked)
        return Disambiguation(document, marked, candidates, Neighbours())
    document = replace(document, items=ChainMap(lookup.items, document.items))  # type: ignore[arg-type]
    marked = marked_names(document)
    candidates = [candidate for candidate in lookup.candidates if candidate.span[1] <= len(document.text)]
    if marked:
        candidates += find_candidates(words, NameIndex.of(marked_wordings(document, marked)), marked)
    return Disambiguation(document, marked, candidates, lookup.neighbours, lookup.titled)


def _with_its_subject(document: Document) -> Document:
    """Return the article with its title as a name of its subject, and its wording in place of a missing type."""
    if not document.item_id:
        return document
    known = document.item(document.item_id)
    subject = known._replace(title=document.title, is_human=document.is_about_a_person)
    if subject == known:
        return document
    return replace(document, items=ChainMap({subject.item_id: subject}, document.items))  # type: ignore[arg-type]


def _fuzzy_matches_of_any_head(
    choice: Disambiguation, words: Words, named: Sequence[Mention], lookup: Lookup
) -> Iterable[Mention]:
    """Yield fuzzy matches for the statements of every named item. Only an office's phrase may add a name to it."""
    document = choice.document
    heads = sorted({name.value for name in named})
    stated = [pair for head_id in heads for pair in lookup.stated.get(head_id, {}).items()]
    document = replace(
        document,
        item_id=choice.subject,
        sought=list(dict.fromkeys([*document.sought, *(item_id for item_id, _ in stated)])),
        qualifying=[*document.qualifying, *(item_id for item_id, is_qualifying in stated if is_qualifying)],
    )
    taken = choice.ambiguous | choice.within_longer_names | {name.span for name in named}
    for mention in fuzzy_matches(document, words, named):
        is_open = mention.span not in taken and adds_no_name(document, mention)
        if is_open or is_an_office(document.item(mention.value)):
            yield mention
