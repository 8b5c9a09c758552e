"""Slow taggers, which answer one text at a time and may fail on it: how a shard's texts are put to one."""

import hashlib
import json
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Mapping, Sequence
from functools import partial
from multiprocessing.pool import ThreadPool
from typing import Any, ClassVar, Generic, TypeVar

from cubere.console import console, warn
from hyperred_build.engine.collaborator import Collaborator, Context
from hyperred_build.engine.errors import BuildError, Skip
from hyperred_build.engine.folder import BuildFolder
from hyperred_build.engine.progress import TimeLeft
from hyperred_build.engine.replies import Replies, merge_replies, shard_replies

_RECENT = 50

Answer = TypeVar("Answer")


def too_many(failed: int, asked: int) -> bool:
    """Tell a broken service from one that a few odd articles upset."""
    return failed > max(2, asked // 5)


class Annotator(Collaborator, ABC, Generic[Answer]):
    method = "ask"
    name: ClassVar[str]
    options: Mapping[str, str]  # with the text, all that decides an answer
    answer_type: ClassVar[Any]
    at_once = 1

    @abstractmethod
    def prepare(self) -> None:
        """Raise BuildError, saying how to mend it, unless texts can be answered."""

    @abstractmethod
    def ask(self, text: str) -> Answer:
        """Raise Skip if this text cannot be answered, and BuildError if none can."""

    def begin(self, folder: BuildFolder, documents: int) -> None:
        merge_replies(folder)

    def check(self, failed: int, asked: int) -> None:
        if too_many(failed, asked):
            raise self.failing(failed, asked)
        if failed:
            warn(f"{self.name} failed on {failed:,} of {asked:,} articles. The next run asks for them again.")

    def answer_all(self, texts: Sequence[tuple[str, str]], context: Context) -> list[Answer | None]:
        """Given documents' ids and texts, return each answer, or None where it failed. Nothing is asked twice."""
        answers: list[Answer | None] = []
        recent: deque[bool] = deque(maxlen=_RECENT)
        time_left = TimeLeft(self.name, len(texts), "articles")
        # Unlike an executor's, these threads do not make Ctrl-C wait for the requests in hand.
        with shard_replies(context.folder) as replies, ThreadPool(self.at_once) as pool:
            for answer, was_asked in pool.imap(
                partial(self._recall_or_ask, replies=replies), (text for _, text in texts)
            ):
                answers.append(answer)
                recent.append(answer is None)
                if too_many(sum(recent), _RECENT):
                    raise self.failing(sum(recent), len(recent))
                time_left.advance(was_recalled=not was_asked)
            keys = {
                document_id: self._key(text)
                for (document_id, text), answer in zip(texts, answers, strict=True)
                if answer is not None
            }
            replies.added.note_uses(self.name.lower(), keys)
        failed = answers.count(None)
        if failed:
            context.failures = context.dropped[f"{self.name} failed on the article"] = failed
        return answers

    def failing(self, failed: int, asked: int) -> BuildError:
        return BuildError(
            f"{self.name} failed on {failed:,} of {asked:,} articles, which is too many to go on. "
            "Its errors are above. Run the build again once it is mended: the answers so far are kept."
        )

    def _key(self, text: str) -> str:
        return hashlib.sha256(json.dumps([self.options, text]).encode()).hexdigest()[:32]

    def _recall_or_ask(self, text: str, replies: Replies) -> tuple[Answer | None, bool]:
        """Return the answer, or None if it failed, and whether the service had to be asked."""
        key = self._key(text)
        kept = replies.recall(self.name.lower(), key, self.answer_type)
        if kept is not None:
            return kept, False
        try:
            answer = self.ask(text)
        except Skip as reason:
            console.print(f"{self.name} failed on the article that begins {text[:40]!r}: {reason}")
            return None, True
        replies.keep(self.name.lower(), key, answer)
        return answer, True
