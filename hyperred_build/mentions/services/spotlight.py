"""DBpedia Spotlight, the paper's linker."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import msgspec

from cubere.text import sentence_spans
from hyperred_build.engine.collaborator import Context
from hyperred_build.engine.errors import Skip
from hyperred_build.mentions.numbers import find_numbers
from hyperred_build.mentions.services.server import Server
from hyperred_build.records.documents import Document, Linker, Mention
from hyperred_build.records.titles import normalise_title

LONGEST_TEXT = 50_000
"""The characters in one request. The server never answers a form of over 2 MB, and a character can take 12 bytes."""

_LETTER = re.compile(r"[^\W\d_]")


class Spot(NamedTuple):
    """Words that Spotlight linked, and the title that their page had when its model was made."""

    offset: int  # in UTF-16 units, as Java counts
    wording: str
    title: str


class _Resource(msgspec.Struct, rename=lambda name: f"@{name}"):
    URI: str
    surfaceForm: str
    offset: int


class _SpotlightReply(msgspec.Struct):
    text: str | None = msgspec.field(name="@text", default=None)
    resources: list[_Resource] | _Resource = msgspec.field(name="Resources", default=[])


class Spotlight(Server[list[Spot]]):
    name = "Spotlight"
    answer_type = list[Spot]
    timeout = 60
    how_to_start = "`make spotlight` or `docker compose up spotlight`, or name another address with --spotlight-url"
    memory = "16 GB"

    def __init__(self, url: str, at_once: int, confidence: float = 0.5) -> None:
        super().__init__(url, at_once)
        self.options = {"confidence": str(confidence)}

    def identity(self) -> list[object]:
        return [self.options]

    def request(self, text: str) -> list[Spot]:
        spots = []
        offset = 0
        for piece in _pieces(text):
            spots += [spot._replace(offset=offset + spot.offset) for spot in self._annotate(piece)]
            offset += sum(map(_utf16_units, piece))
        return spots

    def _annotate(self, text: str) -> list[Spot]:
        if not text.strip():
            return []  # the server would call it an error
        url = self.url.removesuffix("/annotate").removesuffix("/rest") + "/rest/annotate"
        reply = self.post(
            url, _SpotlightReply, data={**self.options, "text": text}, headers={"Accept": "application/json"}
        )
        if reply.text is None and not reply.resources:
            raise Skip("its reply is no annotation")
        return [
            Spot(resource.offset, resource.surfaceForm, normalise_title(resource.URI.partition("/resource/")[2]))
            for resource in (reply.resources if isinstance(reply.resources, list) else [reply.resources])
        ]


@dataclass(frozen=True)
class SpotlightLinker(Linker):
    server: Spotlight

    reads = ("titles",)

    def link(self, documents: Sequence[Document], context: Context) -> Iterator[list[Mention]]:
        """Yield each document's links. Spotlight's titles are years old, so they go through the redirects."""
        texts = [(document.id, document.text) for document in documents]
        answers = [spots or [] for spots in self.server.answer_all(texts, context)]
        titles = list({spot.title for spots in answers for spot in spots})
        items = dict(context.sql("SELECT title, item_id FROM titles WHERE title IN (SELECT unnest(?))", [titles]))
        for document, spots in zip(documents, answers, strict=True):
            yield spotted_items(document.text, spots, items, context.dropped)


def spotted_items(text: str, spots: Iterable[Spot], items: Mapping[str, str], dropped: Counter[str]) -> list[Mention]:
    """Return the spots whose titles lead to items, in order. Of two that overlap the longer wins, then the earlier."""
    characters = {unit: index for index, unit in enumerate(accumulate(map(_utf16_units, text), initial=0))}
    taken = bytearray(len(text))
    mentions = []
    for offset, wording, title in sorted(spots, key=lambda spot: (-len(spot.wording), spot)):
        start = characters.get(offset, len(text))
        stop = start + len(wording)
        if text[start:stop].replace("’", "'") != wording.replace("’", "'"):
            dropped["Spotlight's words are not in the text"] += 1
        elif not _LETTER.search(wording) or _is_a_number(wording):
            dropped["Spotlight linked a number"] += 1
        elif any(taken[start:stop]):
            dropped["Spotlight's link overlaps a longer one"] += 1
        else:
            taken[start:stop] = b"\1" * len(wording)
            if title in items:
                mentions.append(Mention(start, stop, "item", items[title], "spotlight"))
            else:
                dropped["Spotlight linked a page without an item"] += 1
    return sorted(mentions)


def _pieces(text: str) -> Iterator[str]:
    """Yield the text in pieces that the server takes, cut before sentences wherever one is short enough."""
    sentence_starts = [start for start, _ in sentence_spans(text)] if len(text) > LONGEST_TEXT else []
    start = 0
    while len(text) - start > LONGEST_TEXT:
        limit = start + LONGEST_TEXT
        fitting = sentence_starts[bisect_right(sentence_starts, start) : bisect_right(sentence_starts, limit)]
        stop = fitting[-1] if fitting else limit
        yield text[start:stop]
        start = stop
    yield text[start:]


def _is_a_number(wording: str) -> bool:
    return any(number.start == 0 and number.stop == len(wording) for number in find_numbers(wording))


def _utf16_units(character: str) -> int:
    return 1 if character <= "\uffff" else 2
