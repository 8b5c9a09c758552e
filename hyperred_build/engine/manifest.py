"""The record of one finished shard. These records are the only account of what is done."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Self

import msgspec


@dataclass
class Counts:
    """What went in, what came out, and why the rest did not."""

    read: Counter[str] = field(default_factory=Counter)
    written: Counter[str] = field(default_factory=Counter)
    dropped: Counter[str] = field(default_factory=Counter)
    unknown_templates: Counter[str] = field(default_factory=Counter)

    @property
    def _sections(self) -> dict[str, Counter[str]]:
        return {
            "in": self.read,
            "out": self.written,
            "dropped": self.dropped,
            "unknown_templates": self.unknown_templates,
        }

    def to_json(self) -> dict[str, dict[str, int]]:
        """Return the counts under the names that `report.json` uses, commonest reason first."""
        return {
            name: dict(sorted(counter.items(), key=lambda entry: (-entry[1], entry[0])))
            for name, counter in self._sections.items()
            if counter or name != "unknown_templates"
        }

    @classmethod
    def total(cls, records: Iterable["ShardRecord"]) -> Self:
        counts = cls()
        for record in records:
            for name, counter in counts._sections.items():
                counter.update(record.counts.get(name))
        return counts


class WrittenFile(msgspec.Struct, frozen=True):
    size: int
    digest: str


class ShardRecord(msgspec.Struct, frozen=True):
    fingerprint: str  # of the shard's inputs, and of its stage's settings and code
    files: dict[str, WrittenFile]  # by table
    counts: dict[str, dict[str, int]]
    failures: int = 0  # articles on which a service failed: the shard is used as it is, and redone by the next run
