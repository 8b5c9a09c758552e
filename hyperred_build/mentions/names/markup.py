"""What an article's editors marked, and the names that this gives reason to expect."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from hyperred_build.english.proper import labels_of
from hyperred_build.english.rules import pattern, words
from hyperred_build.records.documents import Coverage, Document, Mention


def marked_names(document: Document) -> list[Mention]:
    """Return the subject's bold names and the editors' links."""
    return [*_bold_names(document), *_links(document)]


def marked_wordings(document: Document, marked: Sequence[Mention]) -> dict[str, set[str]]:
    """Return the words of each link and bold name with its items, for which they are an alias in this document.

    Words in lower case, as in [[1950 Orby election|elected]], describe their target without naming it.
    """
    bearers = defaultdict(set)
    for name in marked:
        wording = document.text[name.start : name.stop]
        if name.source == "bold" or not wording.islower():
            bearers[wording].add(name.value)
    return bearers


def expected_names(document: Document, marked: Sequence[Mention]) -> dict[str, set[str]]:
    """Return the marked wordings, and the names of the subject, of its statements' items and of linked items."""
    bearers = defaultdict(set, marked_wordings(document, marked))
    for item in map(document.item, filter(None, (document.item_id, *document.related))):
        for name in (*labels_of(item), *item.aliases):
            for variant in _with_other_prepositions(name):
                bearers[variant].add(item.item_id)
    for link in marked:
        for name in labels_of(document.item(link.value)):
            bearers[name].add(link.value)
    return bearers


def _with_other_prepositions(name: str) -> list[str]:
    found = pattern("variable_preposition").search(name)
    if not found:
        return [name]
    return [f"{name[: found.start()]} {word} {name[found.end() :]}" for word in sorted(words("variable_prepositions"))]


def _links(document: Document) -> Iterator[Mention]:
    """Yield each link to an item. A person's name ends before its possessive; a firm's, like "McDonald's", may not."""
    for start, stop, item_id in document.links:
        if item_id:
            possessive = pattern("possessive").fullmatch(document.text, max(start + 1, stop - len("'s")), stop)
            if possessive and document.item(item_id).is_human:
                stop = possessive.start()
            yield Mention(start, stop, "item", item_id, "link")


def _bold_names(document: Document) -> list[Mention]:
    """Return the subject's names in bold. The pieces of a person's, as in William "Bill" J. Orr, are joined."""
    if not (document.item_id and document.bold):
        return []
    links = Coverage(len(document.text), [(link.start, link.stop) for link in document.links])
    names: list[Mention] = []
    for start, stop in document.bold:
        written = document.text[start:stop]
        is_within_a_link = links.at[start] and links.at[start] == links.at[stop - 1]
        if is_within_a_link or not any(map(str.isalpha, written)):
            continue
        margin = ' ,;:"“”' if written[0] in '"“' and written[-1] in '"”' else " ,;:"
        start, stop = stop - len(written.lstrip(margin)), start + len(written.rstrip(margin))
        is_adjacent = names and pattern("between_pieces_of_a_name").fullmatch(document.text, names[-1].stop, start)
        if is_adjacent and document.is_about_a_person:
            start = names.pop().start
        names.append(Mention(start, stop, "item", document.item_id, "bold"))
    return names
