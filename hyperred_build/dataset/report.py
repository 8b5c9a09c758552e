"""`report.json`: what each stage kept and dropped, and what the written splits hold."""

from collections import Counter
from pathlib import Path
from typing import Any, Self

import msgspec

from hyperred_build.dataset.account import Account
from hyperred_build.dataset.statistics import SplitStatistics, commonest_first
from hyperred_build.engine.folder import FORMAT_VERSION
from hyperred_build.records.inputs import is_own_graph

_FUNNEL = (
    # A stage, a table of its that a dataset cannot do without, and what it means for that table to be empty.
    ("wikidata", "statement_records", "no statement in the Wikidata input has a qualifier"),
    ("graph", "statement_records", "no statement of the graph has a qualifier"),
    ("link", "links", "no document names an item of the graph"),
    ("gate", "open_articles", "no document names the head, the tail and the value of a qualified statement"),
    ("align", "alignments", "no sentence mentions the head, the tail and the value of a statement"),
    ("select", "facts", "every aligned fact was dropped"),
)
_RARE = "\nA lower --min-count keeps rare labels. For a small dataset, add --min-count 1."
_TO_TRY = {
    # With the user's own documents or graph.
    "link": "\nEntities are found by their names and aliases. If the graph's cells are ids, name them with --entities."
    "\nA name with a capital is not found in lower case: write aspirin, not Aspirin, or give both as aliases.",
    "gate": "\nAdd aliases for the names as the text writes them, and give each document its `subject`.",
    "align": "\nAll three must be in one sentence. A `subject`, a `type` and a `gender` help to read its pronouns."
    "\n--plain-facts also keeps a head and a tail that are stated without a qualifier.",
    "select": "\nA lower --threshold keeps less certain facts. `hyperred annotate --teach` teaches your wording.",
}


class Trained(msgspec.Struct):
    split_hashes: list[str]
    training: dict[str, Any]


class Report(msgspec.Struct, kw_only=True):
    hyperred_format: int = FORMAT_VERSION
    settings: dict[str, Any]
    stages: dict[str, dict[str, dict[str, int]]]
    splits: dict[str, SplitStatistics]
    distinct_facts: int  # distinct wordings, over all splits
    categories: dict[str, int]  # facts by the category of their qualifier
    repeated_wordings: int = 0  # test sentences that are one of train with other names and numbers
    account: Account | None = None  # of the rows of a user's own tables
    training: dict[str, Any] | None = None  # the folder and the scores of the model last trained on these splits
    model_is_stale: bool = False  # `model` was trained on earlier splits
    stale_training: Trained | None = None  # which those were, and its scores, for when they come back
    differences_from_recipe: list[str] | None = None  # after a build from a recipe: empty if the splits are the same

    @classmethod
    def read(cls, path: Path) -> Self | None:
        try:
            return msgspec.json.decode(path.read_bytes(), type=cls)
        except (FileNotFoundError, msgspec.DecodeError):
            return None

    def to_bytes(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self)) + b"\n"

    @property
    def facts(self) -> int:
        return sum(split.facts for split in self.splits.values())

    @property
    def sentences(self) -> int:
        return sum(split.sentences for split in self.splits.values())

    @property
    def negatives(self) -> int:
        return sum(split.negatives for split in self.splits.values())

    @property
    def relations(self) -> dict[str, int]:
        return commonest_first(sum((Counter(split.relations) for split in self.splits.values()), Counter[str]()))

    @property
    def qualifiers(self) -> dict[str, int]:
        return commonest_first(sum((Counter(split.qualifiers) for split in self.splits.values()), Counter[str]()))

    @property
    def is_verified(self) -> bool:
        """Whether people judged dev and test, in this build or in the one whose splits it took."""
        return self.settings["verified"] or "facts verified in the earlier build" in self.stages["select"]["in"]

    @property
    def split_hashes(self) -> list[str]:
        return [split.sha256 for split in self.splits.values()]

    def follow(self, earlier: "Report", *, has_model: bool) -> None:
        """Take the scores of the model last trained if they are of these very splits. If not, the model is stale."""
        last = Trained(earlier.split_hashes, earlier.training) if earlier.training else earlier.stale_training
        if last and last.split_hashes == self.split_hashes:
            self.training = last.training
        else:
            self.model_is_stale = has_model and (earlier.model_is_stale or earlier.split_hashes != self.split_hashes)
            self.stale_training = last if has_model else None

    def where_facts_were_lost(self) -> str | None:
        return where_facts_were_lost(self.stages)


def where_facts_were_lost(stages: dict[str, dict[str, dict[str, int]]]) -> str | None:
    """Return an explanation if the dataset is empty."""
    is_own = "documents" in stages or is_own_graph(stages.get("graph", {}).get("out", {}))
    has_statements = "index" in stages and stages["index"]["out"]["statements"]  # under --plain-facts, any will do
    for stage, table, meaning in _FUNNEL:
        if table == "statement_records" and has_statements:
            continue
        if stage in stages and not stages[stage]["out"][table]:
            dropped = stages[stage]["dropped"] if stage == "select" else {}
            reasons = "".join(f"\n  {count:,} as '{reason}'" for reason, count in dropped.items())
            hint = ""
            if any("rare" in reason for reason in dropped):
                hint = _RARE
            elif is_own:
                hint = _TO_TRY.get(stage, "")
            return f"The dataset has no facts. They were lost at the {stage} stage: {meaning}.{reasons}{hint}"
    return None
