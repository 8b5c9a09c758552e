"""A user's own linker, coreference or verifier, which needs no base class: only the one method."""

import hashlib
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from traceback import extract_tb
from typing import Any

import cloudpickle

from cubere.storage.files import contents_hash
from hyperred_build.engine.collaborator import Collaborator, Context
from hyperred_build.engine.errors import BuildError, Unavailable
from hyperred_build.mentions.references.pronouns import PRONOUN, pronoun_mention
from hyperred_build.records.documents import Coreference, Document, Linker, Mention
from hyperred_build.settings.types import OwnClass
from hyperred_build.verifier.facts import AlignedFact, Assessment, Verifier


@dataclass(frozen=True)
class _Own(Collaborator):
    choice: OwnClass

    def identity(self) -> list[object]:
        """Return hashes of its source, of the files that it lists, and of the state of an object that was given."""
        state = hashlib.sha256(self._pickled()).hexdigest()
        files = [Path(path) for path in getattr(self._instance, "files", ())]
        return [self.choice, state, *map(_source_hash, type(self._instance).__mro__), *map(contents_hash, files)]

    def prepare(self) -> None:
        if not callable(getattr(self._instance, self.method, None)):
            raise BuildError(f"{self.choice} has no method `{self.method}`.")
        self.identity()

    @property
    def _instance(self) -> object:
        return _named(self.choice, self.method) if self.choice.given is None else self.choice.given

    def _pickled(self) -> bytes:
        try:
            return bytes(cloudpickle.dumps(self.choice.given))
        except Exception as error:
            raise BuildError(f"{self.choice} cannot be sent to the workers: {error}.") from error

    def _answers(self, asked: Sequence[object], *others: object, shape: Any) -> list[Any]:
        """Call the user's method, and give `shape` each thing asked with its answer."""
        try:
            answers = list(getattr(self._instance, self.method)(asked, *others))
            if len(answers) != len(asked):
                raise ValueError(f"it gave {len(answers):,} answers when {len(asked):,} were due")
            return list(map(shape, asked, answers))
        except Exception as error:
            raise BuildError(f"`{self.method}` of {self.choice} failed: {_described(error)}") from error


@dataclass(frozen=True)
class _OwnTagger(_Own):
    reads = ("lexicon", "statements")

    def _mentions(self, document: Document, spans: Iterable[tuple[int, int, str]]) -> list[Mention]:
        mentions = []
        for start, stop, item_id in spans:
            if not (0 <= start < stop <= len(document.text) and isinstance(item_id, str)):
                raise ValueError(f"{(start, stop, item_id)} is not a span of {document.id!r} and an item's id")
            pronoun = PRONOUN.fullmatch(document.text, start, stop)
            mentions.append(
                pronoun_mention(pronoun, item_id, "own") if pronoun else Mention(start, stop, "item", item_id, "own")
            )
        return sorted(mentions)


class OwnLinker(_OwnTagger, Linker):
    def link(self, documents: Sequence[Document], context: Context) -> list[list[Mention]]:
        return self._answers(documents, context, shape=self._mentions)


class OwnCoreference(_OwnTagger, Coreference):
    def resolve(
        self, documents: Sequence[Document], named: Sequence[Sequence[Mention]], context: Context
    ) -> list[list[Mention]]:
        return self._answers(documents, named, context, shape=self._mentions)


@dataclass(frozen=True)
class OwnVerifier(_Own, Verifier):
    def prepare(self) -> None:
        super().prepare()
        for held in getattr(self._instance, "__dict__", {}).values():
            if isinstance(held, Verifier):
                held.prepare()

    def verify(self, facts: Sequence[AlignedFact]) -> Iterator[Assessment]:
        yield from self._answers(facts, shape=_assessment)


def _assessment(fact: AlignedFact, answer: tuple[float, Any]) -> Assessment:
    score, reason = answer
    if not (0 <= score <= 1 and isinstance(reason, str)):
        raise ValueError(f"{answer!r} is not a score from 0 to 1 and a reason")
    return Assessment(float(score), reason)  # type: ignore[arg-type]


@cache
def _named(choice: OwnClass, method: str) -> object:
    """Import as `python -m` would, from the working folder too, but after what is installed."""
    if choice.is_an_object:
        raise Unavailable(f"This folder was built with {choice}. Pass it again, or choose another.")
    module, _, name = choice.partition(":")
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        kind = getattr(import_module(module), name, None)
        if isinstance(kind, type) and hasattr(kind, method):
            return kind()
    except ModuleNotFoundError as error:
        raise Unavailable(f"{choice} cannot be imported from {Path.cwd()}: {error}.") from error
    except Exception as error:
        raise BuildError(f"{choice} cannot be made: {_described(error)}") from error
    raise BuildError(f"The module {module} has no class {name} with a method `{method}`.")


@cache
def _source_hash(kind: type) -> str | None:
    """Hash the modules beside a class's own, which it may import. Once, since that is how often they are loaded."""
    file = getattr(sys.modules.get(kind.__module__), "__file__", None)
    if not file:
        return None
    is_in_a_package = Path(file).with_name("__init__.py").exists()
    modules = sorted(Path(file).parent.glob("**/*.py" if is_in_a_package else "*.py"))
    return hashlib.sha256("".join(map(contents_hash, modules)).encode()).hexdigest()


def _described(error: Exception) -> str:
    frames = [frame for frame in extract_tb(error.__traceback__) if frame.filename != __file__]
    where = f" ({frames[-1].filename}, line {frames[-1].lineno})" if frames else ""
    return f"{type(error).__name__}: {error}{where}"
