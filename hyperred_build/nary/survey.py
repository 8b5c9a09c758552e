"""Which relations a build has facts of, for a user whose definitions found too few."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from cubere.console import console
from hyperred_build.engine import database
from hyperred_build.engine.errors import NoFacts
from hyperred_build.engine.executors import Executor
from hyperred_build.engine.folder import BuildFolder
from hyperred_build.nary.definitions import SHIPPED, Pattern, read_patterns, written_id
from hyperred_build.nary.stages import NarySettings, finding
from hyperred_build.pipeline import building

_MOST_SUGGESTED = 5


def suggest_relations(settings: NarySettings, execute: Executor) -> str:
    """Count the facts of the shipped definitions, and of the build's commonest qualified statements."""
    console.print("These relations have too few facts here. Looking for others.")
    shipped = {name: read_patterns(name) for name in SHIPPED}
    patterns = [pattern for of_file in shipped.values() for pattern in of_file]
    known = {(pattern.relation_id, pattern.qualifier_id) for pattern in patterns}
    qualified = _qualified(BuildFolder(settings.folder).database)
    own = [pattern for pattern in qualified if (pattern.relation_id, pattern.qualifier_id) not in known]
    numbered = [pattern._replace(statement=number) for number, pattern in enumerate(patterns + own)]
    wider = settings.model_copy(update={"patterns": numbered})
    try:
        with building.following(wider, finding(wider), execute) as run:
            spill = run.folder.scratch_path()
            with database.connect(run.tables, spill=spill, threads=wider.worker_count, memory=wider.memory) as tables:
                facts = dict(tables.execute(database.sql("nary/survey/facts")).fetchall())
    except NoFacts:
        return "No shipped definition and no qualified statement has one either."
    return "\n".join(_suggestions(facts, shipped, own))


def _qualified(path: Path) -> list[Pattern]:
    if not path.exists():
        return []
    with database.opened(path, read_only=True) as build:
        rows = build.execute(database.sql("nary/survey/qualified")).fetchall()
    return [Pattern(name, 0, relation_id, qualifier_id, [1, 2, 3]) for name, relation_id, qualifier_id in rows]


def _suggestions(facts: Mapping[str, int], shipped: Mapping[str, list[Pattern]], own: list[Pattern]) -> Iterator[str]:
    for name, patterns in shipped.items():
        relations = {pattern.relation for pattern in patterns}
        found = [f"{relation} ({count:,})" for relation, count in facts.items() if relation in relations]
        if found:
            yield f"--relations {name} finds facts of {', '.join(found)}."
    by_name = {pattern.relation: pattern for pattern in own}
    commonest = [by_name[relation] for relation in facts if relation in by_name][:_MOST_SUGGESTED]
    if commonest:
        yield "These definitions find facts. Save any of them in a TOML file, and give that to --relations:"
    for pattern in commonest:
        name = re.sub(r"\W", "_", f"{pattern.relation_id}_{pattern.qualifier_id}", flags=re.ASCII)
        statement = f"head {written_id(pattern.relation_id)} tail {written_id(str(pattern.qualifier_id))} value"
        yield f"  [{name}]  # {pattern.relation} ({facts[pattern.relation]:,})"
        yield '  arguments = ["head", "tail", "value"]'
        yield f"  statements = {json.dumps([statement], ensure_ascii=False)}"
