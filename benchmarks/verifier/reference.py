"""The labels that say which aligned facts are stated."""

import csv
import gzip
import json
from collections.abc import Mapping
from pathlib import Path

from benchmarks.verifier.builds import Aligned, Built, words_of
from benchmarks.verifier.splits import Split, split_of_article
from hyperred_build.verifier.linear import is_too_vague
from hyperred_build.verifier.reader.last_layer import Verdict

TRAINING_LABELS = Path(__file__).with_name("training.csv")
"""Model-labelled facts of the broad data and the corpus that the reference data has no label for."""
STAND_IN_LABELS = Path(__file__).with_name("stand_ins.csv")
"""More of those, which only measure: they stand in for all the kept facts that have no label."""


class Reference:
    def __init__(self, data: Path) -> None:
        self.in_article: dict[tuple[str, ...], bool] = {}
        self._in_sentence: dict[tuple[tuple[str, ...], str], bool] = {}
        self._faults: dict[tuple[str, ...], Verdict] = {}
        with gzip.open(data / "broad/labels.jsonl.gz", "rt", encoding="utf-8") as lines:
            for label in map(json.loads, lines):
                key = tuple(label[name] for name in "title head_id relation_id tail_id qualifier_id value".split())
                self.in_article[key] = self.in_article.get(key, False) or label["stated"]
                if label["spans"] and not label["stated"]:
                    self._faults[key] = label["note"]
                if len(label["sentences"]) == 1:
                    self._in_sentence[key, words_of(label["sentences"][0])] = label["stated"]
        with (data / "replay/expected.jsonl").open(encoding="utf-8") as lines:
            cases = map(json.loads, lines)
            self._replayed = {(case["title"], case["statement_id"]) for case in cases if case["aligns"]}
        self._own = _read_labels(TRAINING_LABELS)
        self.stand_ins = _read_labels(STAND_IN_LABELS)

    def verdict(self, aligned: Aligned) -> bool | None:
        """Return the broad data's label. One on the very sentence goes before one on the article."""
        return self._in_sentence.get((aligned.key, aligned.sentence), self.in_article.get(aligned.key))

    def sure_verdict(self, aligned: Aligned) -> bool | None:
        """That some sentence of the article states a fact does not show that this one does."""
        verdict = self.verdict(aligned)
        return None if verdict and (aligned.key, aligned.sentence) not in self._in_sentence else verdict

    def training_verdict(self, aligned: Aligned) -> Verdict | None:
        is_stated = self._own.get(aligned.fact.fact_id, self.sure_verdict(aligned))
        if is_stated is None:
            return None
        return "correct" if is_stated else self._faults.get(aligned.key, "invalid")

    def labelled(self, builds: Mapping[str, Built], split: Split) -> list[tuple[Aligned, Verdict]]:
        """Return the facts of the broad data and the corpus that can be learned from, with their verdicts."""
        facts = [aligned for name in ("broad", "corpus") for aligned in builds[name].facts]
        chosen = [
            aligned for aligned in facts if split_of_article(aligned.title) == split and not is_too_vague(aligned.fact)
        ]
        judged = [(aligned, self.training_verdict(aligned)) for aligned in chosen]
        return [(aligned, verdict) for aligned, verdict in judged if verdict]

    def replayed_facts(self, replay: Built, split: Split) -> list[Aligned]:
        """Return the facts that HyperRED's annotators found correct."""
        return [
            aligned
            for aligned in replay.facts
            if (aligned.title, aligned.statement_id) in self._replayed and split_of_article(aligned.title) == split
        ]


def _read_labels(path: Path) -> dict[str, bool]:
    with path.open(encoding="utf-8") as file:
        return {row["fact_id"]: row["model_label"] == "correct" for row in csv.DictReader(file)}
