"""`report.json`: what each stage kept and dropped, and what the written splits hold."""

import hashlib
from collections import Counter
from pathlib import Path
from typing import Any, Self

import msgspec

from cubere.data import Sentence
from hyperred_build.folder import FORMAT_VERSION

_FUNNEL = (
    # A stage, a table of its that a dataset cannot do without, and what it means for that table to be empty.
    ("wikidata", "claims", "no statement in the Wikidata input has a qualifier"),
    ("link", "links", "no article names an item of the Wikidata input"),
    ("gate", "open_articles", "no article names the head, the tail and the value of a qualified statement"),
    ("align", "alignments", "no sentence mentions the head, the tail and the value of a statement"),
    ("select", "facts", "every aligned fact was dropped"),
)


class SplitStatistics(msgspec.Struct):
    sha256: str
    sentences: int
    facts: int
    entities: int  # distinct wordings
    words_per_sentence: float
    words_per_entity: float
    relations: dict[str, int]
    qualifiers: dict[str, int]


class Report(msgspec.Struct, kw_only=True):
    hyperred_format: int = FORMAT_VERSION
    settings: dict[str, Any]
    stages: dict[str, dict[str, dict[str, int]]]
    splits: dict[str, SplitStatistics]
    training: dict[str, Any] | None = None  # the folder and the scores of the model last trained on these splits

    @classmethod
    def read(cls, path: Path) -> Self | None:
        try:
            return msgspec.json.decode(path.read_bytes(), type=cls)
        except (FileNotFoundError, msgspec.DecodeError):
            return None

    def to_bytes(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self)) + b"\n"

    @property
    def facts(self) -> int:
        return sum(split.facts for split in self.splits.values())

    def where_facts_were_lost(self) -> str | None:
        """Explain an empty dataset."""
        for stage, table, meaning in _FUNNEL:
            if not self.stages[stage]["out"][table]:
                dropped = self.stages[stage]["dropped"] if stage == "select" else {}
                reasons = "".join(f"\n  {count:,} as '{reason}'" for reason, count in dropped.items())
                hint = "\nA lower --min-count keeps rare labels." if any("rare" in reason for reason in dropped) else ""
                return f"The dataset has no facts. They were lost at the {stage} stage: {meaning}.{reasons}{hint}"
        return None


def describe_split(path: Path) -> SplitStatistics:
    """Count from the written file, so that the figures cannot disagree with it."""
    sentences = words = entity_mentions = entity_words = 0
    entities: set[str] = set()
    relations: Counter[str] = Counter()
    qualifiers: Counter[str] = Counter()
    with path.open("rb") as lines:
        digest = hashlib.file_digest(lines, "sha256").hexdigest()
        lines.seek(0)
        for sentence in map(Sentence.from_record, map(msgspec.json.decode, lines)):
            spans = {span for fact in sentence.facts for span in fact.spans}
            sentences += 1
            words += len(sentence.tokens)
            entity_mentions += len(spans)
            entity_words += sum(stop - start for start, stop in spans)
            entities.update(" ".join(sentence.tokens[start:stop]) for start, stop in spans)
            relations.update(fact.relation for fact in sentence.facts)
            qualifiers.update(fact.qualifier for fact in sentence.facts)
    return SplitStatistics(
        sha256=digest,
        sentences=sentences,
        facts=relations.total(),
        entities=len(entities),
        words_per_sentence=round(words / max(sentences, 1), 2),
        words_per_entity=round(entity_words / max(entity_mentions, 1), 2),
        relations=dict(relations.most_common()),
        qualifiers=dict(qualifiers.most_common()),
    )
