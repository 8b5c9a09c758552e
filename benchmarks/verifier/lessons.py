"""The linear model's training examples: labelled facts, spoilt copies of the stated ones, and invented sentences."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from benchmarks.verifier.builds import Aligned, Built
from benchmarks.verifier.invented import invented_facts
from benchmarks.verifier.reference import Reference
from benchmarks.verifier.splits import Split
from benchmarks.verifier.spoiling import END, START, spoilt_copies
from hyperred_build.verifier.facts import AlignedFact, Label, Reason
from hyperred_build.verifier.features import features
from hyperred_build.verifier.fitting import LinearExample
from hyperred_build.verifier.outline import Outline

IMPORTANCE = {"labelled": 1.0, "lenient": 0.25, "replayed": 1.25, "swapped": 0.02, "reversed": 0.2, "invented": 2.5}
"""The labelled facts are the ones that a build meets, so they decide how scores are calibrated. The broad data's labels
for names in other words were given more leniently than the rest, so a yes to such a name counts for less."""
UNSEEN_SHARE = 0.3
"""Of each example's importance, what goes to a copy whose properties the weights do not know."""

_WHEN = "P585"
_SUSPECTS = {
    "head": (Reason.SUBJECT, Reason.RELATION),
    "relation": (Reason.RELATION,),
    "tail": (Reason.CLAUSE, Reason.RELATION, Reason.SUBJECT),
    "qualifier": (Reason.PERIOD, Reason.QUALIFIER),
    "value": (Reason.LIFE, Reason.PERIOD, Reason.CLAUSE, Reason.QUALIFIER),
}
"""The reasons of which one holds when this part of a stated fact is changed."""


def linear_examples(
    builds: Mapping[str, Built], reference: Reference, splits: Collection[Split]
) -> list[LinearExample]:
    labelled = [
        (aligned, verdict == "correct") for split in splits for aligned, verdict in reference.labelled(builds, split)
    ]
    replayed = [(aligned, True) for split in splits for aligned in reference.replayed_facts(builds["replay"], split)]
    return [
        *_labelled(labelled, "labelled"),
        *_labelled(replayed, "replayed"),
        *_swapped([aligned for aligned, is_stated in replayed + labelled if is_stated]),
        *_invented(builds["corpus"].properties),
    ]


def _labelled(facts: Sequence[tuple[Aligned, bool]], kind: str) -> Iterator[LinearExample]:
    for aligned, is_stated in facts:
        is_lenient = is_stated and aligned.fact.tail.mention.source == "loose"
        importance = IMPORTANCE["lenient" if is_lenient else kind]
        yield from _with_unseen_copy(
            aligned.fact, LinearExample(features(aligned.fact), is_stated, aligned.title, importance)
        )


def _swapped(stated: Sequence[Aligned]) -> Iterator[LinearExample]:
    for fact, changed, original in spoilt_copies(stated):
        is_reversed = changed == "qualifier" and _marks_its_end(original.fact)
        importance = IMPORTANCE["reversed" if is_reversed else "swapped"]
        yield from _with_unseen_copy(
            fact, LinearExample(features(fact), False, original.title, importance, _SUSPECTS[changed])
        )


def _invented(labels: Mapping[str, Label]) -> Iterator[LinearExample]:
    for fact, reason in invented_facts(labels):
        evidence = features(fact)
        if reason and reason not in evidence:
            raise ValueError(f"No feature can show '{reason}' in: {' '.join(fact.tokens)}")
        suspects = [reason] if reason else []
        yield from _with_unseen_copy(fact, LinearExample(evidence, not reason, None, IMPORTANCE["invented"], suspects))


def _with_unseen_copy(fact: AlignedFact, example: LinearExample) -> Iterator[LinearExample]:
    hidden = {fact.relation.property_id, fact.qualifier.property_id} - {START, END, _WHEN}
    general = {
        reason: {name for name in names if not any(key in name for key in hidden)}
        for reason, names in example.features.items()
    }
    yield example._replace(importance=example.importance * (1 - UNSEEN_SHARE))
    yield example._replace(features=general, importance=example.importance * UNSEEN_SHARE)


def _marks_its_end(fact: AlignedFact) -> bool:
    outline = Outline(fact)
    verb = outline[outline.verb_before(max(outline.tail, outline.value))]
    marks = {START: ("start", "begin"), END: ("end", "finish")}.get(fact.qualifier.property_id, ())
    return (fact.value.mention.role or verb.sort) in marks
