"""The facts that a model found and an extraction left out, as `--dropped` writes them."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from cubere.text import token_spans
from hyperred.extraction.rows import Prediction
from hyperred_build.engine.query import write_csv
from hyperred_build.engine.tables import rows_of
from hyperred_build.records.documents import Document
from hyperred_build.records.rows import Extent

Drop = Callable[[Prediction, str, float | None], None]
"""Notes that a prediction is left out, with the reason and the verifier's score if it has one."""


@rows_of("dropped_facts")
class DroppedFact(NamedTuple):
    """A fact in the words of its sentence."""

    document: str
    head: str
    relation: str
    tail: str
    qualifier: str | None
    value: str | None
    reason: str
    confidence: float  # the model's
    score: float | None  # the verifier's
    sentence: str


def dropped_prediction(document: Document, prediction: Prediction, reason: str, score: float | None) -> DroppedFact:
    stop = next(stop for start, stop in document.sentences if start == prediction.start)
    sentence = document.text[prediction.start : stop]
    tokens = token_spans(sentence)

    def words(span: Extent) -> str:
        (start, _), (_, end) = tokens[span.start], tokens[span.stop - 1]
        return sentence[start:end]

    triplet = words(prediction.head), prediction.relation, words(prediction.tail)
    qualifier, value = (None, None) if prediction.is_plain else (prediction.qualifier, words(prediction.value))
    confidence = round(prediction.confidence, 4)
    return DroppedFact(document.id, *triplet, qualifier, value, reason, confidence, score, sentence)


def dropped_statement(statement: dict[str, Any], reason: str) -> Iterator[DroppedFact]:
    """Yield a fact for each qualifier of a statement in its published shape, or one alone if it has none."""
    triplet = statement["head"]["text"], statement["relation"]["name"], statement["tail"]["text"]
    qualifiers = [(qualifier["name"], qualifier["text"]) for qualifier in statement["qualifiers"]]
    for qualifier, value in qualifiers or [(None, None)]:
        yield DroppedFact(
            statement["document"],
            *triplet,
            qualifier,
            value,
            reason,
            statement["confidence"],
            None,
            statement["sentence"],
        )


def write_dropped(facts: Iterable[DroppedFact], path: Path, *, as_csv: bool) -> None:
    if as_csv:
        with path.open("w", encoding="utf-8-sig", newline="") as file:  # Excel needs the mark to read UTF-8
            write_csv(DroppedFact._fields, facts, file)
    else:
        path.write_bytes(b"".join(msgspec.json.encode(fact._asdict()) + b"\n" for fact in facts))
