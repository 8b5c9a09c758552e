"""QuickStatements' tab-separated commands, for a person to review. Nothing here sends them anywhere."""

import re
from itertools import groupby
from pathlib import Path
from urllib.parse import quote

from hyperred.extraction.formats.edits import Edit, edit_for, precedence
from hyperred.extraction.formats.statements import Node, Record, Statements, node_of, one_line
from hyperred_build.engine.errors import Skip
from hyperred_build.records.values import is_fiscal, precision_of_time, without_period

_REFERENCE_URL, _IMPORT_URL = "S854", "S4656"
_WIKIPEDIA = re.compile(r"https?://[\w.-]+\.wikipedia\.org/")
_LAST_JULIAN_YEAR = 1582  # as Wikibase reads a date that names no calendar


def write(statements: Statements, path: Path) -> None:
    """Write a line for each safe edit, item by item, and count the other statements by reason."""
    rows = statements.tables.rows("edits")
    with path.open("w", encoding="utf-8", newline="") as file:
        for _, of_one_relation in groupby(rows, lambda row: (row["head"]["id"], row["relation"]["id"])):
            edits: list[Edit] = []
            for statement in sorted(of_one_relation, key=precedence):
                try:
                    _require_values(statement)
                    edits.append(edit_for(statement, edits))
                except Skip as reason:
                    statements.dropped.append((statement, f"not for QuickStatements: {reason}"))
            file.writelines(map(_line, edits))


def _require_values(statement: Record) -> None:
    """Raise Skip unless each part can be written, since one that cannot may tell this statement from another."""
    _line(Edit(statement, is_new=True, qualifiers=statement["qualifiers"]))


def _line(edit: Edit) -> str:
    statement = edit.statement
    head, tail = (_value(node_of(statement[part])) for part in ("head", "tail"))
    cells = [head, ("!" if edit.is_new else "") + _id(statement["relation"]["id"]), tail]
    for qualifier in edit.qualifiers:
        cells += _id(qualifier["id"]), _value(node_of(qualifier))
    return "\t".join([*cells, *_reference(statement["url"])]) + f" /* {_comment(statement)} */\n"


def _id(identifier: str | None) -> str:
    if not identifier or not re.fullmatch(r"[PQ]\d+", identifier):
        raise Skip("a part has no id")
    return identifier


def _value(node: Node) -> str:
    if node.kind == "item":
        return _id(node.id)
    if node.kind == "time":
        return _time(node.name)
    if node.kind == "string":
        return f'"{_harmless(node.name)}"'
    if len(node.units) > 1:
        raise Skip("its unit is ambiguous")
    return node.name + "".join(f"U{_id(unit)[1:]}" for unit in node.units)


def _time(value: str) -> str:
    """Return a time as Wikidata writes it: "19XX" as any year from 1901 to 2000, a quarter or a half as its year."""
    if is_fiscal(value):
        raise Skip("a fiscal year is no year of the calendar")
    year, *rest = without_period(value).removeprefix("-").split("-")
    precision = precision_of_time(value)
    month, day = [*rest, "00", "00"][:2]
    year = year.replace("XX", "01").replace("X", "0")
    sign = "-" if value.startswith("-") else "+"
    calendar = "/J" if int(sign + year) <= _LAST_JULIAN_YEAR else ""
    return f"{sign}{year}-{month}-{day}T00:00:00Z/{precision}{calendar}"


def _reference(url: str | None) -> list[str]:
    if not url or not url.startswith(("http://", "https://")):
        return []
    return [_IMPORT_URL if _WIKIPEDIA.match(url) else _REFERENCE_URL, f'"{quote(url, safe="%/:?#[]@!$&()+,;=")}"']


def _comment(statement: Record) -> str:
    qualifiers = "".join(f"; {given['name']}: {given['value_name']}" for given in statement["qualifiers"])
    words = ", ".join(statement[part]["name"] for part in ("head", "relation", "tail")) + qualifiers
    return _harmless(f"{words} (known: {statement['known']}). {statement['sentence']}")


def _harmless(text: str) -> str:
    """The format has no escapes. A bar can end a cell or a command, and a slash beside a star bounds a comment."""
    return re.sub(r"(?<=/)(?=\*)|(?<=\*)(?=/)", " ", one_line(text).replace("|", "¦"))
