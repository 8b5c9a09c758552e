"""The default verifier: the reader, and on Wikipedia the linear model before it."""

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

SETTLED_BELOW, SETTLED_FROM = 0.02, 0.97
"""Scores of the linear model that the reader seldom overturns on Wikipedia."""


@dataclass(frozen=True)
class LearnedVerifier(Verifier):
    first_pass: QuickVerifier | None = None  # only for Wikipedia and Wikidata, which it was fitted to
    examples: Sequence[Example] = ()  # that a folder's reviewers taught
    base: Path | None = field(default=None, compare=False)  # its hash is fixed, so its place changes nothing
    replies: Replies | None = field(default=None, compare=False)
    threads: int = field(default=1, compare=False)

    def prepare(self) -> None:
        merged_model(self.base and find_base(self.base))

    def begin(self, folder: BuildFolder, documents: int) -> None:
        merge_replies(folder)

    @contextmanager
    def for_shard(self, context: Context) -> Iterator[Verifier]:
        with shard_replies(context.folder) as replies:
            yield replace(self, replies=replies, threads=context.threads)

    def verify(self, facts: Sequence[AlignedFact]) -> Iterator[Assessment]:
        settled = [self._settled(fact) for fact in facts]
        claims = [claim_of(fact) for fact, answer in zip(facts, settled, strict=True) if answer is None]
        read = map(self._last_layer.assess, self.encode(claims))
        for answer in settled:
            yield answer or next(read)

    def encode(self, claims: Sequence[Claim]) -> list[Encoding]:
        return load_encoder(self.base).encode(claims, self.replies, self.threads) if claims else []

    def _settled(self, fact: AlignedFact) -> Assessment | None:
        """Return the assessment of a fact that need not be read."""
        if is_too_vague(fact):
            return Assessment(0.0, Reason.VAGUE)
        if not self.first_pass:
            return None
        (answer,) = self.first_pass.verify([fact])
        return None if SETTLED_BELOW <= answer.score < SETTLED_FROM else answer

    @cached_property
    def _last_layer(self) -> LastLayer:
        if not self.examples:
            return shipped_layer()
        claims, verdicts = zip(*self.examples, strict=True)
        return shipped_layer().taught(self.encode(claims), verdicts)
