"""Fit the verifiers, or measure them: python -m benchmarks.verifier TASK DATA WORK

linear   writes the linear model's weights, in about a minute.
reader   writes the reader's adapter and last layer, in about 40 minutes on one core with bfloat16. It needs torch.
measure  prints the figures on the held-out articles and passages.
teach    simulates `hyperred annotate --teach` and `--refit`.
speed    times the reader against facebook/bart-large-mnli, and a default build against a quick one.

DATA is the reference data. Its builds go into WORK, for the next run to reuse.
"""

import argparse
from pathlib import Path

from benchmarks.verifier import report, speed, taught
from benchmarks.verifier.builds import NAMES, build, read_build
from benchmarks.verifier.curriculum import Curriculum
from benchmarks.verifier.lessons import linear_examples
from benchmarks.verifier.reference import Reference
from hyperred_build.verifier.fitting import fit
from hyperred_build.verifier.linear import WEIGHTS, write_weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("task", choices=["linear", "reader", "measure", "teach", "speed"])
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--split", choices=["tune", "held out"], default="held out", help="what `measure` reports on")
    options = parser.parse_args()

    reference = Reference(options.data)
    builds = {name: read_build(build(options.data / name, options.work / name)) for name in NAMES}
    if options.task == "linear":
        write_weights(fit(linear_examples(builds, reference, ["train", "tune"])), WEIGHTS)
    elif options.task == "reader":
        from benchmarks.verifier.recipe import fit_reader

        fit_reader(Curriculum(options.data, builds, reference), options.work)
    elif options.task == "measure":
        report.print_figures(Curriculum(options.data, builds, reference), options.split, options.work)
    elif options.task == "teach":
        taught.print_gains(builds, reference)
    else:
        speed.print_speeds(builds["broad"].facts, options.data / "broad", options.work)


if __name__ == "__main__":
    main()
