"""The reader's training examples. Each epoch draws its wrong copies and its labels' wordings afresh."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.verifier.builds import Built
from benchmarks.verifier.copies import drawn_from
from benchmarks.verifier.hedging import hedged_copies
from benchmarks.verifier.invented import invented_facts
from benchmarks.verifier.lists import paired_lists
from benchmarks.verifier.passages import read_passages
from benchmarks.verifier.reference import Reference
from benchmarks.verifier.splits import Split, split_of_written
from benchmarks.verifier.spoiling import misnamed_copies, spoilt_copies
from benchmarks.verifier.written import SENTENCES, Sentence, read_sentences
from hyperred_build.verifier.facts import QUALIFIER_REASONS
from hyperred_build.verifier.reader.claims import claim_of
from hyperred_build.verifier.reader.last_layer import Example, Verdict

DOMAINS = ("finance", "medicine")
"""Those that the reference data has real passages of, and that the first epochs leave out."""

_PARAPHRASES = ("idioms.txt", "paraphrases.txt")
_SPOILT: dict[str, Verdict] = {
    "head": "invalid triplet",
    "relation": "invalid triplet",
    "tail": "invalid",  # the triplet may hold of the other tail too, with another value
    "qualifier": "invalid qualifier",
    "value": "invalid qualifier",
}


@dataclass(frozen=True)
class Curriculum:
    data: Path
    builds: Mapping[str, Built]
    reference: Reference

    def epoch(self, number: int, domains: Sequence[str]) -> list[Example]:
        rng = random.Random(number)
        labelled = self.reference.labelled(self.builds, "train")
        replayed = self.reference.replayed_facts(self.builds["replay"], "train")
        stated = [aligned for aligned, verdict in labelled if verdict == "correct"]
        broad = [Example(claim_of(aligned.fact), verdict) for aligned, verdict in labelled]
        spoilt = [
            Example(claim_of(copy.fact), _SPOILT[copy.changed]) for copy in spoilt_copies(stated + replayed, number)
        ]
        misnamed = list(misnamed_copies(stated, rng))
        wikipedia = [
            *broad,
            *(example for example in broad if example.verdict != "correct"),  # few, and the ones that a build meets
            *(Example(claim_of(aligned.fact), "correct") for aligned in replayed),
            *rng.sample(spoilt, 4000),
            *(Example(claim_of(fact), "invalid triplet") for fact in rng.sample(misnamed, 400)),
            *rng.sample(list(self._invented()), 1200),
        ]
        examples = wikipedia + _plain(rng.sample(wikipedia, 800))
        examples += drawn_from(paired_lists(600, rng), rng)
        examples += self.written("train", domains, rng)
        for _ in range(2):
            examples += self.passages("train", domains, rng)
        hedged = list(hedged_copies(examples, rng))
        return examples + rng.sample(hedged, min(700, len(hedged)))

    def short_epoch(self, number: int) -> list[Example]:
        """Return a quarter of an epoch, with more of the hedged facts and of the paraphrases, for a last pass."""
        rng = random.Random(number)
        whole = self.epoch(number, DOMAINS)
        examples = rng.sample(whole, len(whole) // 4)
        for _ in range(2):
            examples += drawn_from(self._sentences("train", [SENTENCES / name for name in _PARAPHRASES]), rng)
        hedged = list(hedged_copies(whole, rng))
        return examples + rng.sample(hedged, min(500, len(hedged)))

    def written(self, split: Split, domains: Sequence[str], rng: random.Random) -> list[Example]:
        files = [path for path in sorted(SENTENCES.glob("*.txt")) if path.stem in domains or path.stem not in DOMAINS]
        return list(drawn_from(self._sentences(split, files), rng))

    def _sentences(self, split: Split, files: Sequence[Path]) -> list[Sentence]:
        sentences = [sentence for path in files for sentence in read_sentences(path)]
        return [sentence for sentence in sentences if split_of_written(" ".join(sentence.tokens)) == split]

    def passages(self, split: Split, domains: Sequence[str], rng: random.Random) -> list[Example]:
        return list(
            drawn_from([passage for domain in domains for passage in read_passages(self.data, domain, split)], rng)
        )

    def _invented(self) -> Iterator[Example]:
        for fact, reason in invented_facts(self.builds["corpus"].properties):
            wrong: Verdict = "invalid qualifier" if reason in QUALIFIER_REASONS else "invalid triplet"
            yield Example(claim_of(fact), wrong if reason else "correct")


def _plain(examples: Sequence[Example]) -> list[Example]:
    """Return the examples without their qualifiers, where it is known whether the triplet is stated."""
    return [
        Example(claim._replace(qualifier=None, value=None), verdict)
        for claim, verdict in examples
        if verdict in ("correct", "invalid triplet")
    ]
