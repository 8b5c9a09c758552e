"""`recipe-review.json`: what reviewers decided of a dataset, without their names, their notes or any further text."""

from pathlib import Path
from typing import Any

import msgspec
from duckdb import DuckDBPyConnection

from hyperred_build.engine import database
from hyperred_build.engine.errors import BuildError
from hyperred_build.engine.fingerprints import json_hash
from hyperred_build.engine.folder import BuildFolder
from hyperred_build.records.judgement_log import JudgementLog
from hyperred_build.records.judgements import Addition, Judgement, Options, Reading
from hyperred_build.verifier.reader.last_layer import Verdict
from hyperred_build.verifier.taught import read_taught

FILE_NAME = "recipe-review.json"


class PublishedReview(msgspec.Struct):
    options: Options = Options()
    judgements: list[Judgement] = []  # of the sentences of a verified dev and test
    additions: list[dict[str, Any]] = []  # the fields of each `Addition` that the dataset has
    readings: list[Reading] = []
    taught_documents: list[str] = []  # hashed
    taught_examples: list[
        tuple[str, Verdict]
    ] = []  # a hash of each claim that the verifier learned from, and its verdict

    def written_facts(self) -> list[Addition]:
        return [Addition(**fields) for fields in self.additions]


def write_review(connection: DuckDBPyConnection, folder: BuildFolder, dataset: Path, *, verified: bool) -> None:
    """Write the file from the folder's annotations, and a connection to the tables of a finished selection."""
    review = _verdicts_on_dev_and_test(connection, folder) if verified else PublishedReview()
    taught = read_taught(folder)
    if taught:
        query = "SELECT hashed(unnest(?::VARCHAR[])) ORDER BY ALL"
        review.taught_documents = [key for (key,) in connection.execute(query, [taught.documents]).fetchall()]
        review.taught_examples = [(json_hash(example.claim), example.verdict) for example in taught.examples]
    (dataset / FILE_NAME).write_bytes(msgspec.json.encode(review) + b"\n")


def read_review(dataset: Path) -> PublishedReview:
    path = dataset / FILE_NAME
    try:
        review = msgspec.json.decode(path.read_text(encoding="utf-8-sig"), type=PublishedReview)
        review.written_facts()
    except OSError as error:
        raise BuildError(f"{path}: {error.strerror}. It belongs to the recipe beside it.") from None
    except (msgspec.DecodeError, UnicodeDecodeError, TypeError) as error:
        raise BuildError(f"{path} is damaged: {error}.") from None
    return review


def _verdicts_on_dev_and_test(connection: DuckDBPyConnection, folder: BuildFolder) -> PublishedReview:
    facts = connection.execute(database.sql("recipe/reviewed")).fetchall()
    fact_ids = {fact_id for fact_id, _, _ in facts}
    lines = {line for _, line, _ in facts}
    in_dataset = {fact_id for fact_id, _, is_held_out in facts if is_held_out}
    record, numbers = JudgementLog(folder).read(), dict[str, int]()

    def anonymous(annotator: str) -> str:
        return f"reviewer {numbers.setdefault(annotator, len(numbers) + 1)}"

    review = PublishedReview(record.options)
    for judgement in record.judgements:
        if judgement.subject.fact_id in fact_ids:
            review.judgements.append(judgement._replace(annotator=anonymous(judgement.annotator)))
    for reading in record.readings:
        if reading.line in lines:
            review.readings.append(Reading(reading.line, anonymous(reading.annotator), reading.outcome))
    for line in sorted(lines):
        for addition in record.additions.get(line, ()):
            if addition.fact_id in in_dataset:
                review.additions.append(addition._asdict())
    return review
