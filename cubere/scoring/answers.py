"""Reading predictions: sentences in HyperRED's format, or a language model's answers in words."""

import json
from collections.abc import Sequence
from pathlib import Path

from cubere.data import Sentence, check_unicode, field, read_lines
from cubere.errors import CubeREError
from cubere.scoring.matching import ScoredFact, WordedAnswer, fold
from cubere.text import TOKEN


def read_predictions(
    path: Path, gold: Sequence[Sentence], gold_path: Path, *, in_words: bool
) -> list[Sentence | WordedAnswer]:
    """Read predictions for the gold's sentences, and refuse any for others."""
    reader = _AnswerReader(gold) if in_words else None

    def parse(line: str) -> Sentence | WordedAnswer:
        record = json.loads(line, parse_float=str)  # "2.50" are other words than "2.5"
        if isinstance(record, dict) and not {"tokens", "relations"} <= record.keys():
            if reader:
                return reader.read(_lower_keys(record))
            if {"text", "facts"} <= record.keys():
                raise ValueError("this is an answer in words, which has no spans: add --match words")
        return Sentence.from_record(record)

    lines = list(read_lines(path, parse))
    asked = {sentence.tokens for sentence in gold}
    unasked = [(number, prediction.tokens) for number, prediction in lines if prediction.tokens not in asked]
    if unasked:
        number, tokens = unasked[0]
        raise CubeREError(
            f'{gold_path} lacks {len(unasked):,} of the sentences in {path}, such as "{" ".join(tokens):.60}"'
            f" on line {number}. Sentences are matched by their tokens"
        )
    return [prediction for _, prediction in lines]


class _AnswerReader:
    """Finds an answer's sentence and labels in the gold: as they are spelt, or else as they fold."""

    def __init__(self, gold: Sequence[Sentence]) -> None:
        self._asked = {sentence.tokens for sentence in gold}
        self._folded = {fold("".join(sentence.tokens)): sentence.tokens for sentence in gold}
        self._relations = _spellings({fact.relation for sentence in gold for fact in sentence.facts})
        self._qualifiers = _spellings({fact.qualifier for sentence in gold for fact in sentence.facts})

    def read(self, record: dict[str, object]) -> WordedAnswer:
        text = field(record, "text", str)
        tokens = tuple(TOKEN.findall(text))
        if tokens not in self._asked:
            tokens = self._folded.get(fold(text), tokens)
        return WordedAnswer(tokens, tuple(map(self._claim, field(record, "facts", list))))

    def _claim(self, fact: object) -> ScoredFact:
        given = _lower_keys(fact) if isinstance(fact, dict) else {}
        if not {"head", "relation", "tail"} <= given.keys():
            raise ValueError(f"a fact must be an object with {', '.join(ScoredFact._fields)}, not {fact!r:.60}")
        head, relation, tail, qualifier, value = (_words(given.get(name), name) for name in ScoredFact._fields)
        return ScoredFact(head, _label(relation, self._relations), tail, _label(qualifier, self._qualifiers), value)


def _words(given: object, name: str) -> str:
    """Return a part as text. A model may write a year as a number, and leave out what it does not find."""
    if isinstance(given, list | dict):
        raise ValueError(f'"{name}" must be a string, not {given!r:.40}')
    words = "" if given is None else str(given).strip()
    check_unicode(words)
    return words


def _lower_keys(record: dict[str, object]) -> dict[str, object]:
    return {name.strip().lower(): value for name, value in record.items()}


def _spellings(labels: set[str]) -> dict[str, str]:
    return {_fold_label(label): label for label in sorted(labels)} | {label: label for label in labels}


def _label(given: str, spellings: dict[str, str]) -> str:
    return spellings.get(given) or spellings.get(_fold_label(given), given)


def _fold_label(label: str) -> str:
    return fold(label.replace("_", " "))
