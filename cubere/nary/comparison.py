"""Training the n-ary models over several seeds, for the supplement's tables."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, cast

from cubere.errors import CubeREError
from cubere.nary.models.ranker import Ranker
from cubere.nary.recipe import choose_recipe
from cubere.nary.scoring import Ranking
from cubere.nary.tables import ablation_table, main_table
from cubere.nary.training import Data, RankerResults, train
from cubere.storage.files import write_json
from cubere.storage.runs import MEASURES

ABLATION: dict[str, dict[str, Any]] = {
    **{losses: {"losses": losses, "negatives": 20} for losses in ("U", "B", "N", "U+B", "U+B+N")},
    "U+B+N, K = 10": {"negatives": 10},
    "U+B+N, K = 5": {"negatives": 5},
    "U+B+N, fixed weights": {"negatives": 20, "fixed_weights": True},
}


def compare(
    data: Data, out: Path, *, models: Sequence[str], seeds: int, ablation: bool, preset: str, **options: Any
) -> str:
    """Train each model with each seed, resuming whatever `out` holds, and return the tables. Options go to `train`."""
    for name, split in data.splits.items():
        if not split.relations:
            raise CubeREError(f"the {name} split has no tuple with a relation: a comparison needs train, dev and test")

    def runs(model: str, **changes: Any) -> dict[Path, RankerResults]:
        """Train with each seed, and return the results by folder. The preset's own recipe is trained only once."""
        is_plain = choose_recipe(model, preset, **changes) == choose_recipe(model, preset)
        name = model if is_plain else re.sub(r"\W+", "-", f"{model} {changes}").strip("-")
        folders = [out / name / f"seed-{seed}" for seed in range(seeds)]
        return {
            folder: train(data, folder, model=model, preset=preset, seed=seed, **options, **changes)
            for seed, folder in enumerate(folders)
        }

    rankings = {model: [_test_ranking(data, folder) for folder in runs(model)] for model in models}
    tables = [main_table(data.splits["test"], rankings)]
    if ablation:
        dev_scores = {}
        for name, changes in ABLATION.items():
            dev_scores[name] = [run["dev"] for run in runs("lower-arity", **changes).values() if run["dev"]]
        tables.append(ablation_table(dev_scores))
    return "\n\n".join(tables)


def _test_ranking(data: Data, folder: Path) -> Ranking:
    if not (folder / MEASURES).exists():
        model: Ranker[Any, Any] = Ranker.from_pretrained(folder)
        write_json(folder / MEASURES, model.rank(model.prepare(data.splits["test"])))
    return cast(Ranking, json.loads((folder / MEASURES).read_bytes()))
