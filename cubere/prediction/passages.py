"""Sentences to predict on, and the facts found in them, both with offsets into the characters of their text."""

import json
import os
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any

from cubere.console import warn
from cubere.data import JSON_LINES, Fact, Sentence, field, read_lines, tokens_of
from cubere.errors import CubeREError
from cubere.reading import BY_ENDING, read_document, read_text
from cubere.reading.blocks import Unreadable
from cubere.reading.prose import Prose
from cubere.text import TOKEN, Span, sentence_spans

_IN_A_FOLDER = (*BY_ENDING, *JSON_LINES)

Origin = dict[str, Any]
"""A sentence's `file` and `line`, and its record's `id` if that has one."""


@dataclass(frozen=True)
class Excerpt:
    """Some words, and their character offsets in the text that was given."""

    text: str
    start: int
    end: int


@dataclass(frozen=True)
class Extraction:
    """A predicted fact, with a confidence from 0 to 1. A plain one has no qualifier and no value."""

    head: Excerpt
    relation: str
    tail: Excerpt
    qualifier: str | None
    value: Excerpt | None
    confidence: float

    def __str__(self) -> str:
        parts = [self.head.text, self.relation, self.tail.text]
        if self.qualifier is not None and self.value:
            parts += [self.qualifier, self.value.text]
        return f"{self.confidence:.2f}  " + " ".join(map(str.strip, " | ".join(parts).splitlines()))


@dataclass(frozen=True)
class Passage:
    """One sentence of a text: its characters, the tokens that the model reads, and their spans in the whole."""

    text: str
    tokens: tuple[str, ...]
    spans: list[Span]

    @property
    def start(self) -> int:
        return self.spans[0][0]

    def extractions(self, found: Mapping[Fact, float]) -> list[Extraction]:
        """Put facts into the text's own words."""
        extractions = []
        for fact, confidence in found.items():
            head, tail = self._excerpt(fact.head), self._excerpt(fact.tail)
            qualifier, value = (None, None) if fact.is_plain else (fact.qualifier, self._excerpt(fact.value))
            extractions.append(Extraction(head, fact.relation, tail, qualifier, value, round(confidence, 4)))
        return extractions

    def to_record(self, found: Mapping[Fact, float]) -> dict[str, Any]:
        """Return a record in HyperRED's format, which can be scored, with the facts in words beside it."""
        return {
            "sentence": asdict(self._excerpt((0, len(self.spans)))),
            "facts": [asdict(extraction) for extraction in self.extractions(found)],
            **Sentence(self.tokens, tuple(found)).to_record(),
        }

    def _excerpt(self, tokens: Span) -> Excerpt:
        first_token, end_token = tokens
        (start, _), (_, end) = self.spans[first_token], self.spans[end_token - 1]
        return Excerpt(self.text[start - self.start : end - self.start], start, end)

    def shifted(self, offset: int) -> "Passage":
        """Return the passage with its spans moved by so many characters."""
        return Passage(self.text, self.tokens, [(start + offset, end + offset) for start, end in self.spans])


def split_text(text: str) -> list[Passage]:
    """Return the sentences of raw text, with the tokens that the dataset builder would give them."""
    return list(_passages(read_text(text)))


def input_files(paths: Iterable[Path]) -> list[Path]:
    """List the files that are named, and the documents and JSON Lines files under each folder but for hidden ones."""
    files = []
    for path in paths:
        path.stat()  # a wrong name fails before the model is loaded
        found = sorted(file for file in path.rglob("*") if is_read_from(path, file) and file.is_file())
        if path.is_dir() and not found:
            raise CubeREError(f"{path} has no file that ends in {', '.join(_IN_A_FOLDER)}")
        files += found or [path]
    return list(dict.fromkeys(files))


def is_read_from(folder: Path, file: Path) -> bool:
    """Tell whether a file, once it exists, is among a folder's inputs."""
    is_within = folder in file.parents and not any(part[0] == "." for part in file.relative_to(folder).parts)
    return is_within and file.suffix.lower() in _IN_A_FOLDER


def read_passages(path: Path) -> Iterator[tuple[Origin, Passage]]:
    """Yield each sentence of a document or of a JSON Lines file, with where it starts."""
    file = os.fsencode(path).decode(errors="replace")
    if path.suffix.lower() in JSON_LINES:
        for number, (record_id, passages) in read_lines(path, _split_record):
            yield from (({**record_id, "file": file, "line": number}, passage) for passage in passages)
        return
    prose = _read_file(path)
    line_starts = list(accumulate((len(line) + 1 for line in prose.source.split("\n")), initial=0))
    for passage in _passages(prose):
        number = bisect_right(line_starts, passage.start)
        yield {"file": file, "line": number}, passage.shifted(-line_starts[number - 1])


def _read_file(path: Path) -> Prose:
    """Return the prose of a document. A file of no known kind is taken for plain text."""
    ending = path.suffix.lower()
    try:
        return read_document(path.read_bytes(), ending if ending in BY_ENDING else ".txt")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise CubeREError(f"{path}, line {line}: not UTF-8; save the file as UTF-8") from None
    except Unreadable as reason:
        warn(f"Passing over {path} as '{reason}'.")
        return read_text("")


def _passages(prose: Prose) -> Iterator[Passage]:
    for start, stop in sentence_spans(prose.text):
        tokens = list(TOKEN.finditer(prose.text, start, stop))
        spans = [prose.traced.span(*token.span()) for token in tokens]
        source_start, source_stop = prose.traced.span(start, stop)
        yield Passage(prose.source[source_start:source_stop], tuple(token[0] for token in tokens), spans)


def _split_record(line: str) -> tuple[Origin, list[Passage]]:
    record = json.loads(line)
    if not isinstance(record, dict) or not record.keys() & {"text", "tokens"}:
        raise ValueError('expected an object with "text" or "tokens"')
    record_id = {"id": record["id"]} if "id" in record else {}
    if "tokens" not in record:
        return record_id, split_text(field(record, "text", str))
    tokens = tokens_of(record)
    starts = accumulate((len(token) + 1 for token in tokens[:-1]), initial=0)
    spans = [(start, start + len(token)) for start, token in zip(starts, tokens, strict=True)]
    return record_id, [Passage(" ".join(tokens), tokens, spans)]
