"""The sentences and facts that people are asked to judge."""

import hashlib
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from cubere.text import token_spans
from hyperred_build.dataset.highlight import Piece, highlight
from hyperred_build.engine.errors import BuildError
from hyperred_build.records.judgements import Addition, Subject

LONGEST_NAME = 100
DISPUTE = ":dispute"
"""Ends the id of a task that shows two people's answers, so that its own answer comes back as a ruling."""

_TASK_ID = re.compile(r"(?P<fact_id>[0-9a-f]+)(?::(?P<spans>\d{1,4}-\d{1,4}(?:_\d{1,4}-\d{1,4}){1,2}))?", re.ASCII)


@dataclass(frozen=True)
class DefinedLabel:
    id: str
    name: str
    definition: str | None = None


NO_QUALIFIER = DefinedLabel("", "no qualifier")
"""Stands in the qualifier's place for a plain fact, which has only two spans."""


class TaggedSpan(NamedTuple):
    span: list[int]
    kind: str
    value: str


@dataclass(frozen=True)
class Task:
    """A fact to judge."""

    subject: Subject
    sentence: str
    relation: DefinedLabel
    qualifier: DefinedLabel
    is_kept: bool = False  # the build labels the sentence with it. No reviewer is told.
    is_added: bool = False

    @property
    def id(self) -> str:
        """The fact's id with its spans. An id alone can appearance like a number, which a spreadsheet would round."""
        return ":".join(self.subject)

    @property
    def appearance(self) -> tuple[str, str, str]:
        """Its spans and labels, which are all that a reader sees of it."""
        return self.subject.spans, self.relation.id, self.qualifier.id

    @property
    def pieces(self) -> list[Piece]:
        return highlight(self.sentence, *self.subject.token_spans)

    @property
    def words(self) -> list[str]:
        """Those of the head, the tail and the value, of which a plain fact's are empty."""
        words = [_words(self.sentence, span) for span in self.subject.token_spans]
        return [*words, ""] if self.subject.is_plain else words


@dataclass(frozen=True)
class SampledSentence:
    line: str  # the hash of its tokens
    title: str
    text: str
    is_unverified: bool  # dev or test has it without --verified
    mentions: Sequence[TaggedSpan]  # first those that its facts use
    tasks: Sequence[Task]

    def with_additions(self, added: Sequence[Task]) -> "SampledSentence":
        """Return the sentence with these facts too. One that a later build has found by itself keeps its verdicts."""
        kept = {task.appearance for task in self.tasks if task.is_kept}
        aligned = {task.appearance for task in self.tasks}
        found = [
            replace(task, is_kept=task.appearance in kept, is_added=task.appearance not in aligned) for task in added
        ]
        return replace(self, tasks=list({task.appearance: task for task in (*self.tasks, *found)}.values()))

    def addition(
        self, spans: Sequence[list[int]], relation: DefinedLabel, qualifier: DefinedLabel, mended: Task | None
    ) -> Addition:
        """Make a fact of a reviewer's choice of words. Its id depends on that choice alone, whoever makes it."""
        if len(spans) != (2 if qualifier == NO_QUALIFIER else 3):
            raise BuildError("A fact has a head and a tail, and a value only if it has a qualifier.")
        edges = [0]
        for start, stop in sorted(spans):
            edges += [start, stop]
        edges.append(len(token_spans(self.text)))
        if edges != sorted(edges) or any(start == stop for start, stop in spans):
            raise BuildError("The head, the tail and the value need words of the sentence, and none in common.")
        chosen = " ".join((self.line, Subject.of("", *spans).spans, relation.id, qualifier.id))
        earlier = mended.subject.token_spans if mended else []
        head, tail, *values = map(self._mention, spans, [*earlier, *spans[len(earlier) :]])
        triplet = Addition(
            fact_id=hashlib.sha256(chosen.encode()).hexdigest()[:20],
            line=self.line,
            head_id=head.value,
            head_text=_words(self.text, head.span),
            head_span=head.span,
            tail_id=tail.value,
            tail_text=_words(self.text, tail.span),
            tail_span=tail.span,
            tail_kind=tail.kind,
            relation_id=relation.id,
            relation=relation.name,
        )
        if not values:
            return triplet
        (value,) = values
        return triplet._replace(
            qualifier_id=qualifier.id,
            qualifier=qualifier.name,
            value=value.value,
            value_text=_words(self.text, value.span),
            value_span=value.span,
            value_kind=value.kind,
        )

    def _mention(self, span: list[int], earlier: list[int]) -> TaggedSpan:
        """Return what words stand for: a tagger's mention, what they did before their edges moved, or themselves."""
        (start, stop), (earlier_start, earlier_stop) = span, earlier
        overlaps = start < earlier_stop and earlier_start < stop
        for wanted in [span, earlier] if overlaps else [span]:
            for mention in self.mentions:
                if mention.span == wanted:
                    return mention._replace(span=span)
        return TaggedSpan(span, "string", _words(self.text, span))


def parse_task_id(text: str) -> Subject | None:
    """Read a task's id, or a fact's. The latter gives a subject without spans."""
    match = _TASK_ID.fullmatch(text.strip().lower().removesuffix(DISPUTE))
    return Subject(match["fact_id"], match["spans"] or "") if match else None


def annotator_name(typed: str) -> str:
    """Return one spelling of a name, so that "Ada" and "ada." cannot pass for two people who agree.

    An apostrophe before "@ada" is what kept a spreadsheet from taking the name for a formula.
    """
    name = " ".join(unicodedata.normalize("NFKC", typed).casefold().split()).rstrip(". ")
    if not 0 < len(name) <= LONGEST_NAME or not name.isprintable():
        raise BuildError(f"An annotator's name has 1 to {LONGEST_NAME} printable characters.")
    return re.sub(r"^'(?=[=+@-])", "", name)


def _words(text: str, span: Sequence[int]) -> str:
    first, stop = span
    tokens = token_spans(text)
    text_start, _ = tokens[first]
    _, text_stop = tokens[stop - 1]
    return text[text_start:text_stop]
