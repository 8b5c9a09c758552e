"""From offsets in a document's prose back to those in the text that the user wrote."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from difflib import SequenceMatcher

import msgspec

from cubere.text import Span
from hyperred.extraction.rows import Source
from hyperred_build.engine.stage import Output
from hyperred_build.own.documents.files import RawDocument
from hyperred_build.own.documents.stage import Batch, ReadDocuments

_TOKEN = re.compile(r"(?P<mark>]\([^()\s]{0,2000}\)|[][*`])|[\w\u0300-\u036f]+|\S")


class ReadSources(ReadDocuments):
    """Keeps each document as it was written, beside its prose."""

    def run(self, inputs: Batch, output: Output) -> None:
        super().run(inputs, output)
        documents = msgspec.msgpack.decode(inputs.path.read_bytes(), type=list[RawDocument])
        output.add_table("sources", Source, (Source(document.id, document.text) for document in documents))


class Offsets:
    """Prose has the tokens of its source, without the marks of Markdown and with other spaces between them."""

    def __init__(self, prose: str, source: str | None) -> None:
        self.source = prose if source is None else source
        self._in_prose: list[Span] = []
        self._in_source: list[Span] = []
        if self.source != prose:
            ours, theirs = (
                [each for each in _TOKEN.finditer(text) if not each["mark"]] for text in (prose, self.source)
            )
            self._in_prose = [token.span() for token in ours]
            for first, last, left, right, is_equal in _blocks(ours, theirs):
                spans = [token.span() for token in theirs[left:right]] or [(theirs[left - 1].end(),) * 2]
                self._in_source += spans if is_equal else [(spans[0][0], spans[-1][1])] * (last - first)

    def of(self, start: int, end: int) -> Span:
        if not self._in_prose:
            return start, end
        first = bisect_right(self._in_prose, start, key=lambda span: span[1])
        last = bisect_left(self._in_prose, end, key=lambda span: span[0]) - 1
        return self._in_source[min(first, last)][0], self._in_source[last][1]


def _blocks(ours: list[re.Match[str]], theirs: list[re.Match[str]]) -> list[tuple[int, int, int, int, bool]]:
    """Pair off runs of tokens, and say whether the two are the same."""
    one, other = ([unicodedata.normalize("NFC", token[0].strip("_")) for token in tokens] for tokens in (ours, theirs))
    if one == other:
        return [(0, len(one), 0, len(other), True)]
    return [(a, b, c, d, tag == "equal") for tag, a, b, c, d in SequenceMatcher(None, one, other).get_opcodes()]
