"""The stage that runs the model."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from cubere.storage.runs import DESCRIPTION, ENCODER, WEIGHTS, current
from cubere.text import TOKEN
from hyperred.extraction.rows import Prediction
from hyperred_build.engine.stage import Output, TableStage
from hyperred_build.engine.tables import Tables
from hyperred_build.mentions.sentences import MAX_SENTENCE_TOKENS
from hyperred_build.mentions.stages import MENTIONS_MADE_OF, read_documents
from hyperred_build.records.rows import Extent

if TYPE_CHECKING:
    from cubere.extractor import Extractor

_SENTENCES_AT_ONCE = 10_000


@dataclass(frozen=True)
class Predict(TableStage):
    model: Path
    min_confidence: float | None

    name = "predict"
    made_of = ("hyperred/extraction/rows.py", "cubere", *MENTIONS_MADE_OF)
    libraries = ("torch", "transformers", "tokenizers")
    reads_by_part = ("articles", "link_targets", "known_items")

    def files(self) -> Iterable[Path]:
        return [current(self.model, name) for name in (DESCRIPTION, WEIGHTS, ENCODER)]

    def prepare(self) -> None:
        self.load()

    def load(self) -> "Extractor":
        weights = current(self.model, WEIGHTS)
        return loaded(self.model, weights.exists() and weights.stat().st_mtime_ns)

    def run(self, inputs: Tables, output: Output) -> None:
        output.add_table("predictions", Prediction, self._predictions(inputs, output))

    def _predictions(self, inputs: Tables, output: Output) -> Iterator[Prediction]:
        model, sentences = self.load(), _sentences(inputs, output)
        while batch := list(islice(sentences, _SENTENCES_AT_ONCE)):
            found = model.extract([tokens for *_, tokens in batch], threshold=self.min_confidence)
            for (document_id, start, _), facts in zip(batch, found, strict=True):
                for fact, confidence in sorted(facts.items()):
                    head, tail, value = Extent(*fact.head), Extent(*fact.tail), Extent(*fact.value)
                    yield Prediction(document_id, start, head, fact.relation, tail, fact.qualifier, value, confidence)
        output.counts.dropped.update({f"written fact {reason}": count for reason, count in model.dropped.items()})
        model.dropped.clear()


@lru_cache(maxsize=1)
def loaded(folder: Path, version: int) -> "Extractor":
    """Keep one model a process, from shard to shard."""
    from cubere.extractor import Extractor

    return Extractor.from_pretrained(folder)


def _sentences(inputs: Tables, output: Output) -> Iterator[tuple[str, int, list[str]]]:
    for document, _ in read_documents(inputs):
        output.counts.read.update(documents=1, sentences=len(document.sentences))
        for start, stop in document.sentences:
            tokens = TOKEN.findall(document.text, start, stop)
            if len(tokens) <= MAX_SENTENCE_TOKENS:
                yield document.id, start, tokens
            else:
                output.counts.dropped[f"sentence of more than {MAX_SENTENCE_TOKENS} tokens"] += 1
