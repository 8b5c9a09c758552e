"""The two files of `neo4j-admin database import`. A statement is a relationship, with its qualifiers as properties."""

import csv
import re
from collections import defaultdict
from pathlib import Path

from hyperred.extraction.formats.statements import Statements, node_of, one_line

_NODE_COLUMNS = ["key:ID", ":LABEL", "id", "name", "units", "currency"]
_NOTES = ["relation_id", "confidence:float", "known", "document", "url", "sentence"]
_OFFSETS = [(part, end) for part in ("head", "tail") for end in ("start", "end")]
_COLUMNS = [":START_ID", ":END_ID", ":TYPE", *_NOTES, *(f"{part}_{end}:int" for part, end in _OFFSETS)]
_LABELS = {"item": "Entity", "time": "Date", "quantity": "Amount", "string": "Text"}


def files(out: Path) -> list[Path]:
    return [out, out.with_name(f"{out.stem}.nodes{out.suffix}")]


def write(statements: Statements, relationships: Path, nodes: Path) -> None:
    """No field has a line break, which the importer refuses unless it is told to expect one."""
    names = _property_names(statements)
    written: set[str] = set()
    with (
        relationships.open("w", encoding="utf-8", newline="") as one,
        nodes.open("w", encoding="utf-8", newline="") as other,
    ):
        add_relationship, add_node = (csv.writer(file, lineterminator="\n").writerow for file in (one, other))
        add_relationship([*_COLUMNS, *names.values()])
        add_node(_NODE_COLUMNS)
        for statement in statements:
            ends = [node_of(statement[part]) for part in ("head", "tail")]
            for node in ends:
                key = one_line(node.key)
                if key not in written:
                    written.add(key)
                    add_node(
                        [key, _LABELS[node.kind], node.id, one_line(node.name), " ".join(node.units), node.currency]
                    )
            values = defaultdict(list)
            for qualifier in statement["qualifiers"]:
                node = node_of(qualifier)
                units = [node.currency] if node.currency else node.units
                values[qualifier["name"], ""].append(" ".join([node.name, *units]))
                values[qualifier["name"], "_id"].append(node.id or "")
            cells = [
                *(node.key for node in ends),
                _identifier(statement["relation"]["name"]).upper(),
                statement["relation"]["id"],
                *(statement[note.partition(":")[0]] for note in _NOTES[1:]),
                *(statement[part][end] for part, end in _OFFSETS),
                *(" | ".join(values[column]) if any(values[column]) else None for column in names),
            ]
            add_relationship([one_line(cell) if isinstance(cell, str) else cell for cell in cells])


def _property_names(statements: Statements) -> dict[tuple[str, str], str]:
    """Give each qualifier a property of its own, and a second for ids if some value of it has one."""
    wanted = {
        (qualifier["name"], suffix)
        for statement in statements
        for qualifier in statement["qualifiers"]
        for suffix in ("", "_id" if node_of(qualifier).id else "")
    }
    names: dict[tuple[str, str], str] = {}
    for qualifier, suffix in sorted(wanted):
        name = _identifier(qualifier).lower() + suffix
        while name in {*names.values(), *(column.partition(":")[0] for column in _COLUMNS)}:
            name += "_"
        names[qualifier, suffix] = name
    return names


def _identifier(name: str) -> str:
    return "_".join(re.findall(r"\w+", name)) or "_"
