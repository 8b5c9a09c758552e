"""Sentences to predict on, and the facts found in them, both tied to the characters of their text."""

import json
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any

from cubere.data import Fact, Sentence, field, read_lines, tokens_of
from cubere.text import Span, sentence_spans, token_spans

_ACCENTS_AS_LETTERS = dict.fromkeys(range(0x300, 0x370), "a")
"""Wikipedia composes accents with their letters. In text that does not, they must not cut a word in two."""


@dataclass(frozen=True)
class Mention:
    """Some words, and their character offsets in the text that was given."""

    text: str
    start: int
    end: int


@dataclass(frozen=True)
class Extraction:
    """A predicted fact, with a confidence from 0 to 1."""

    head: Mention
    relation: str
    tail: Mention
    qualifier: str
    value: Mention
    confidence: float

    def __str__(self) -> str:
        parts = (self.head.text, self.relation, self.tail.text, self.qualifier, self.value.text)
        return f"{self.confidence:.2f}  {' | '.join(parts)}"


@dataclass(frozen=True)
class Passage:
    """One sentence of a text: the tokens that the model reads, and their character spans in that text."""

    text: str
    tokens: tuple[str, ...]
    spans: list[Span]

    def extractions(self, found: Mapping[Fact, float]) -> list[Extraction]:
        """Put facts into the text's own words."""
        extractions = []
        for fact, confidence in found.items():
            head, tail, value = map(self._mention, fact.spans)
            extractions.append(Extraction(head, fact.relation, tail, fact.qualifier, value, round(confidence, 4)))
        return extractions

    def to_record(self, found: Mapping[Fact, float]) -> dict[str, Any]:
        """Return a record in HyperRED's format, which can be scored, with the facts in words beside it."""
        return {
            "sentence": asdict(self._mention((0, len(self.spans)))),
            "facts": [asdict(extraction) for extraction in self.extractions(found)],
            **Sentence(self.tokens, tuple(found)).to_record(),
        }

    def _mention(self, tokens: Span) -> Mention:
        start, end = self.spans[tokens[0]][0], self.spans[tokens[1] - 1][1]
        return Mention(self.text[start:end], start, end)


def split_text(text: str) -> list[Passage]:
    """Split raw text into sentences and tokens, as the dataset builder does."""
    plain, passages = text.translate(_ACCENTS_AS_LETTERS), []
    for start, end in sentence_spans(plain):
        spans = [(start + left, start + right) for left, right in token_spans(plain[start:end])]
        tokens = tuple(unicodedata.normalize("NFC", text[left:right]) for left, right in spans)
        passages.append(Passage(text, tokens, spans))
    return passages


def read_passages(path: Path) -> Iterator[tuple[int, Passage]]:
    """Yield each sentence of a JSON Lines or plain text file, with the number of its line."""
    parse = _split_record if path.suffix.lower() in (".json", ".jsonl", ".ndjson") else split_text
    return ((number, passage) for number, passages in read_lines(path, parse) for passage in passages)


def _split_record(line: str) -> list[Passage]:
    record = json.loads(line)
    if not isinstance(record, dict) or not record.keys() & {"text", "tokens"}:
        raise ValueError('expected an object with "text" or "tokens"')
    if "tokens" not in record:
        return split_text(field(record, "text", str))
    tokens = tokens_of(record)
    starts = accumulate((len(token) + 1 for token in tokens[:-1]), initial=0)
    spans = [(start, start + len(token)) for start, token in zip(starts, tokens, strict=True)]
    return [Passage(" ".join(tokens), tokens, spans)]
