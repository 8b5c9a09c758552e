"""The default linker, which needs no service."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import repeat

from hyperred_build.engine.collaborator import Context
from hyperred_build.mentions.names.loose import with_loose_names
from hyperred_build.mentions.names.names import link_names
from hyperred_build.records.documents import Document, Linker, Mention, with_introduction_apart


@dataclass(frozen=True)
class Embedded(Linker):
    """The editors' links and the names that they give reason to expect, then another linker's, then loose names."""

    then: Linker | None = None

    def link(self, documents: Sequence[Document], context: Context) -> Iterator[list[Mention]]:
        further = self.then.link(documents, context) if self.then else repeat((), len(documents))
        for document, others in zip(documents, further, strict=True):
            yield with_introduction_apart(document, partial(_link, list(others), context.dropped))


def _link(others: Sequence[Mention], dropped: Counter[str], document: Document) -> list[Mention]:
    """Where there are sections, the other linker's mentions before them are for the introduction's own turn."""
    start = len(document.introduction.text) * (document.introduction is not document)
    within = [mention for mention in others if start <= mention.start and mention.stop <= len(document.text)]
    return with_loose_names(document, list(added_to(link_names(document), within, document, dropped)))


def added_to(
    embedded: Sequence[Mention], others: Iterable[Mention], document: Document, dropped: Counter[str]
) -> Iterator[Mention]:
    """Yield the embedded linker's mentions, and the others where they overlap none of those and no editor's link."""
    yield from embedded
    if others := list(others):
        spans = [*(name[:2] for name in embedded), *(link[:2] for link in document.links)]
        taken = {index for span in spans for index in range(*span)}
        for mention in others:
            if taken.isdisjoint(range(mention.start, mention.stop)):
                yield mention
            else:
                dropped[f"{mention.source.capitalize()}'s link overlaps an editor's link or a known name"] += 1
