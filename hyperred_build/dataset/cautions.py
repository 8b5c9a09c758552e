"""What would mislead someone who took a dataset's size or scores at face value."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hyperred_build.dataset.report import Report

LACKING = "held-out sentence of the earlier build that this one lacks"
"""Is among selection's drops, though it counts no fact of this build."""

_LEFT_OUT = "correct facts left out: "
_MANY_REPEATS = 0.1


def cautions(report: "Report") -> Iterator[str]:
    for kind, counts in (("relation", report.relations), ("qualifier", report.qualifiers)):
        for label, count in counts.items():
            if report.facts > count > report.facts / 2:
                yield (
                    f"The {kind} '{label}' has {count / report.facts:.0%} of the facts, so overall scores are mostly "
                    "its own. --max-per-label evens the labels out."
                )
    tested = report.splits["test"].sentences
    if report.repeated_wordings > _MANY_REPEATS * tested:
        yield (
            f"{report.repeated_wordings:,} of the {tested:,} test sentences repeat the wording of one in train, with "
            "other names and numbers. Scores on test overstate how a model does on new wording."
        )
    lacking = report.stages["select"]["dropped"].get(LACKING)
    if lacking:
        yield f"This build lacks {lacking:,} of the earlier one's dev and test sentences, so scores do not compare."
    counts = report.stages["select"]["in"]
    left_out = {name.removeprefix(_LEFT_OUT): counts[name] for name in counts if name.startswith(_LEFT_OUT)}
    if left_out:
        reasons = ", ".join(f"{count:,} as '{reason}'" for reason, count in left_out.items())
        yield f"Dev and test leave out {sum(left_out.values()):,} of the facts that were judged correct: {reasons}."
    for split in ("dev", "test"):
        if report.settings["verified"] and not report.splits[split].sentences:
            yield f"No sentence of {split} has been verified, so it is empty. `hyperred annotate` has more to judge."
