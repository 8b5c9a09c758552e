"""Precision of a build's facts: python -m benchmarks.precision BUILD_DIR

Draws a sample of the kept facts and an equal one of all aligned facts, and scores both with the model-labelled verdicts
in precision.csv. Facts that have no verdict there are listed, without saying which sample they are in.
"""

import csv
import sys
from pathlib import Path

from annotation.agreement import wilson_interval
from hyperred_build.query import open_build

_SAMPLE = """
    SELECT fact_id, concat_ws(' | ', head_text, relation, tail_text, qualifier, value_text), sentence
    FROM {table}
    QUALIFY row_number() OVER (PARTITION BY relation, qualifier ORDER BY md5(fact_id || 'precision')) <= 20
    ORDER BY md5(fact_id || 'precision')
    LIMIT {size}
"""


def main(out: Path) -> None:
    with Path(__file__).with_suffix(".csv").open(encoding="utf-8") as file:
        verdicts = {row["fact_id"]: row["model_label"] for row in csv.DictReader(file)}
    with open_build(out) as database:
        kept = database.execute(_SAMPLE.format(table="facts", size=300)).fetchall()
        aligned = database.execute(_SAMPLE.format(table="aligned_facts", size=len(kept))).fetchall()

    if unlabelled := {fact for fact in kept + aligned if fact[0] not in verdicts}:
        for fact_id, fact, sentence in sorted(unlabelled, key=lambda fact: (fact[2], fact[1])):
            print(fact_id, fact, sentence, sep="\t")
        sys.exit(f"{len(unlabelled)} facts have no verdict.")
    for name, sample in (("kept", kept), ("aligned", aligned)):
        correct = sum(verdicts[fact[0]] == "correct" for fact in sample)
        low, high = wilson_interval(correct, len(sample))
        print(f"{name}: {correct} of {len(sample)} correct, {correct / len(sample):.3f} ({low:.2f} to {high:.2f})")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
