"""Drawing the sentences to review from a build."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from hyperred.annotation.tasks import NO_QUALIFIER, DefinedLabel, SampledSentence, TaggedSpan, Task
from hyperred_build.engine.database import sql
from hyperred_build.engine.errors import BuildError
from hyperred_build.engine.folder import BuildFolder
from hyperred_build.engine.query import open_build
from hyperred_build.records.judgement_log import JudgementLog
from hyperred_build.records.judgements import Addition, Case, Record, Subject


@dataclass(frozen=True)
class Sample:
    """A random sample of the held-out articles' sentences, or else of the facts of train, to teach the verifier."""

    aligned: Sequence[SampledSentence]
    properties: Mapping[str, DefinedLabel]
    relations: Sequence[DefinedLabel]  # those of train, which a reviewer can choose from
    qualifiers: Sequence[DefinedLabel]
    teaches: bool
    change: str  # how it differs from the last one drawn, or nothing

    def sentences(self, record: Record) -> list[SampledSentence]:
        """Return the sentences, with what reviewers have added to them."""
        if self.teaches:
            return list(self.aligned)
        sentences = []
        for sentence in self.aligned:
            added = [self._task(sentence, addition) for addition in record.additions.get(sentence.line, ())]
            sentences.append(sentence.with_additions(added) if added else sentence)
        return sentences

    def case(self, record: Record, task: Task) -> Case:
        return record.case(task.subject, teaches=self.teaches)

    def lapsed(self, record: Record) -> int:
        """Count the judgements of dev and test that are of no fact of this sample."""
        if self.teaches:
            return 0
        subjects: set[Subject] = set()
        for sentence in self.aligned:
            subjects.update(task.subject for task in sentence.tasks)
            subjects.update(addition.subject for addition in record.written.get(sentence.line, ()))
        return sum(not (judgement.teaches or judgement.subject in subjects) for judgement in record.judgements)

    def _task(self, sentence: SampledSentence, added: Addition) -> Task:
        relation = self.properties.get(added.relation_id) or DefinedLabel(added.relation_id, added.relation)
        qualifier = NO_QUALIFIER
        if added.qualifier_id and added.qualifier:
            qualifier = self.properties.get(added.qualifier_id) or DefinedLabel(added.qualifier_id, added.qualifier)
        return Task(added.subject, sentence.text, relation, qualifier)


def draw(store: JudgementLog, teach: int | None = None) -> Sample:
    """Draw the sample that the folder's options describe, or to teach, that many facts that nobody has judged."""
    record, teaches = store.read(), teach is not None
    judged = {judgement.subject.fact_id for judgement in record.judgements if judgement.teaches == teaches}
    choice = {
        "size": record.options.sentences if teach is None else len(judged) + teach,
        "seed": str(record.options.seed),
        "teaches": teaches,
        "judged": list(judged),
        "read": [] if teaches else [reading.line for reading in record.readings],
    }
    with open_build(store.folder.root) as database:
        rows = database.execute(sql("annotate/sample"), choice).fetchall()
        labels = database.execute(sql("annotate/labels")).fetchall()
    if not rows:
        where = "in train that a verifier has scored" if teaches else "in dev or test"
        raise BuildError(f"The build in {store.folder.root} has no facts {where}, so there is nothing to judge.")
    properties = {key: DefinedLabel(key, name, definition) for key, name, definition, *_ in labels}
    sample = Sample(
        [_sentence(properties, *row) for row in rows],
        properties,
        relations=[properties[key] for key, *_, is_relation, _ in labels if is_relation],
        qualifiers=[properties[key] for key, *_, is_qualifier in labels if is_qualifier],
        teaches=teaches,
        change="",
    )
    return sample if teaches else replace(sample, change=_change(sample, store, record))


def offered_subjects(folder: BuildFolder, fact_ids: Iterable[str]) -> dict[str, tuple[Subject, bool]]:
    """Return those of the facts that the build has: their subjects as they are now, and whether they are train's."""
    query = """
        SELECT coalesce(offered.split = 'train', false), fact_id, head_span, tail_span, value_span
        FROM aligned_facts LEFT JOIN offered USING (fact_id) WHERE fact_id IN (SELECT unnest(?))"""
    with open_build(folder.root) as database:
        rows = database.execute(query, [list(fact_ids)]).fetchall()
    return {fact_id: (Subject.of(fact_id, *spans), teaches) for teaches, fact_id, *spans in rows}


def _sentence(
    properties: Mapping[str, DefinedLabel],
    line: str,
    title: str,
    text: str,
    is_unverified: bool,
    mentions: list[Any],
    facts: list[Any],
) -> SampledSentence:
    tasks, used = [], []
    for fact_id, is_kept, parts, relation, qualifier in facts:
        subject = Subject.of(fact_id, *(span for span, *_ in parts))
        tasks.append(Task(subject, text, properties[relation], properties[qualifier or NO_QUALIFIER.id], is_kept))
        used += [(span, kind, value) for span, kind, value in parts if span]  # a plain fact's value has no span
    return SampledSentence(
        line, title, text, is_unverified, [TaggedSpan(*columns) for columns in (*used, *mentions)], tasks
    )


def _change(sample: Sample, store: JudgementLog, record: Record) -> str:
    lines = {sentence.line for sentence in sample.aligned}
    earlier = store.replace_sample(lines) or lines
    said = []
    if earlier != lines:
        said.append(
            f"The sample has changed. Sentences that left: {len(earlier - lines):,}. New: {len(lines - earlier):,}."
        )
    lapsed = sample.lapsed(record)
    if lapsed:
        said.append(
            f"Judgements that no longer apply: {lapsed:,}. Their facts have left dev and test, or have other spans. "
            "They are kept, and count again if those come back."
        )
    return " ".join(said)
