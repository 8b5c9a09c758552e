"""The ways in which a sentence can fail to state a fact, and the evidence on each.

A feature is a short phrase that holds or does not. Most come twice: alone, which carries over to a property that the
weights never saw, and after a property's id, which learns that property's own wording.
"""

from collections.abc import Callable, Iterator
from typing import Any

from hyperred_build.verifier.facts import QUALIFIER_REASONS, AlignedFact, Reason
from hyperred_build.verifier.features.clauses import of_clause, of_subject
from hyperred_build.verifier.features.dates import of_life, of_period
from hyperred_build.verifier.features.names import of_name
from hyperred_build.verifier.features.wording import of_denial, of_qualifier, of_relation
from hyperred_build.verifier.outline import Outline

Features = dict[Reason, set[str]]
"""For each reason that can apply to a fact, the features that hold."""

REASONS: dict[Reason, Callable[[Outline[Any]], Iterator[str]]] = {
    Reason.LIFE: of_life,
    Reason.PERIOD: of_period,
    Reason.CLAUSE: of_clause,
    Reason.RELATION: of_relation,
    Reason.QUALIFIER: of_qualifier,
    Reason.SUBJECT: of_subject,
    Reason.DENIAL: of_denial,
    Reason.NAME: of_name,
}


def features(fact: AlignedFact) -> Features:
    """Return the evidence on each reason. A plain fact has only those that concern its triplet."""
    outline = Outline(fact)
    reasons = [reason for reason in REASONS if fact.value or reason not in QUALIFIER_REASONS]
    by_reason = {reason: set(REASONS[reason](outline)) for reason in reasons}
    return {reason: found for reason, found in by_reason.items() if found}
