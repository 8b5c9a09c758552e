"""The default verifier: the reader, and on Wikipedia the linear model beside it."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from hyperred_build.engine.collaborator import Context
from hyperred_build.engine.folder import BuildFolder
from hyperred_build.engine.replies import Replies, merge_replies, shard_replies
from hyperred_build.verifier.facts import AlignedFact, Assessment, Reason, Verifier
from hyperred_build.verifier.linear import QuickVerifier, is_too_vague
from hyperred_build.verifier.reader.base import find_base
from hyperred_build.verifier.reader.claims import Claim, claim_of
from hyperred_build.verifier.reader.encoder import Encoding, load_encoder
from hyperred_build.verifier.reader.last_layer import Example, LastLayer, shipped_layer
from hyperred_build.verifier.reader.merged import merged_model

UNSETTLED = (0.02, 0.97)
"""The linear model's scores from which, and up to which, a fact of Wikipedia is read. Others are seldom overturned."""

_SUREST = 1e-4


@dataclass(frozen=True)
class LearnedVerifier(Verifier):
    linear: QuickVerifier | None = None  # only for Wikipedia and Wikidata, which it was fitted to
    unsettled: tuple[float, float] = UNSETTLED
    examples: Sequence[Example] = ()  # that a folder's reviewers taught
    base: Path | None = field(default=None, compare=False)  # its hash is fixed, so its place changes nothing
    replies: Replies | None = field(default=None, compare=False)
    threads: int = field(default=1, compare=False)

    def prepare(self) -> None:
        merged_model(self.base and find_base(self.base))

    def begin(self, folder: BuildFolder, documents: int) -> None:
        merge_replies(folder)
        if self.examples:  # read here, once, so that every shard can recall them
            with shard_replies(folder) as replies:
                replace(self, replies=replies).encode([example.claim for example in self.examples])
            merge_replies(folder)

    @contextmanager
    def for_shard(self, context: Context) -> Iterator[Verifier]:
        with shard_replies(context.folder) as replies:
            yield replace(self, replies=replies, threads=context.threads)

    def verify(self, facts: Sequence[AlignedFact]) -> Iterator[Assessment]:
        first = [self._without_reading(fact) for fact in facts]
        claims = [claim_of(fact) for fact, answer in zip(facts, first, strict=True) if not self._settles(answer)]
        read = (
            self._last_layer.assess(encoding, is_plain=claim.is_plain)
            for claim, encoding in zip(claims, self.encode(claims), strict=True)
        )
        for answer in first:
            if answer is None:
                yield next(read)
            elif self._settles(answer):
                yield answer
            else:
                yield _averaged(answer, next(read))

    def encode(self, claims: Sequence[Claim]) -> list[Encoding]:
        return load_encoder(self.base).encode(claims, self.replies, self.threads) if claims else []

    def _without_reading(self, fact: AlignedFact) -> Assessment | None:
        if self.linear and fact.value:  # it was fitted to no plain fact
            return next(self.linear.verify([fact]))
        return Assessment(0.0, Reason.VAGUE) if is_too_vague(fact) else None

    def _settles(self, answer: Assessment | None) -> bool:
        if answer is None:
            return False
        least, most = self.unsettled
        return answer.reason == Reason.VAGUE or not least <= answer.score <= most

    @cached_property
    def _last_layer(self) -> LastLayer:
        if not self.examples:
            return shipped_layer()
        encodings = self.encode([example.claim for example in self.examples])
        return shipped_layer().taught(encodings, self.examples)


def _averaged(linear: Assessment, read: Assessment) -> Assessment:
    """Return the mean of two log odds, with the reason of the lower. The two models err on different facts."""
    scores = [min(max(score, _SUREST), 1 - _SUREST) for score, _ in (linear, read)]
    odds = math.sqrt(math.prod(score / (1 - score) for score in scores))
    return Assessment(round(odds / (1 + odds), 4), min(linear, read).reason)
