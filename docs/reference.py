"""Write the generated part of each reference page, which is all that follows its marker: `make reference`."""

import inspect
import re
import tempfile
from argparse import SUPPRESS, Action, ArgumentParser, _HelpAction, _SubParsersAction
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from pydantic.fields import FieldInfo

import cubere.cli
import hyperred
import hyperred.cli
from hyperred.errors import in_keywords
from hyperred.reviewing import BuildReview
from hyperred_build.engine.query import named_queries
from hyperred_build.settings import GROUPS, Settings
from hyperred_build.settings.groups import ONE_RUN, shown_default
from hyperred_build.settings.types import choices

DOCS = Path(__file__).parent
MARKER = "<!-- `make reference` writes the rest of this page. -->\n"


def current_pages(build: Path) -> dict[Path, str]:
    """Return what each page should hold. Any finished build serves, to show the tables."""
    generated = {
        "settings.md": _settings(),
        "commands.md": [*_commands(hyperred.cli._parser(), "hyperred"), *_commands(cubere.cli._parser(), "cubere")],
        "api.md": _api(),
        "tables.md": _tables(build),
    }
    pages = {}
    for name, blocks in generated.items():
        introduction = (DOCS / name).read_text(encoding="utf-8").partition(MARKER)[0]
        pages[DOCS / name] = introduction + MARKER + "".join(f"\n{block}\n" for block in blocks)
    return pages


def _settings() -> Iterator[str]:
    for group in GROUPS:
        yield f"### {group.__doc__}"
        rows = [(f"`{name}`", _meaning(field)) for name, field in group.model_fields.items()]
        yield _table(["Setting", "Meaning"], rows)


def _meaning(field: FieldInfo) -> str:
    meaning = in_keywords(str(field.description))
    if words := choices(field.annotation):
        meaning += f" Choices: {_listed(words)}."
    default = shown_default(field)
    if default is not None:
        meaning += f" Default: `{default.lower() if field.annotation is bool else default}`."
    if ONE_RUN in field.metadata:
        meaning += " *One run.*"
    return meaning


def _commands(parser: ArgumentParser, name: str, summary: str = "") -> Iterator[str]:
    """Yield the section of a command, or those of the commands under it."""
    actions = [action for action in parser._actions if not isinstance(action, _HelpAction) and action.help != SUPPRESS]
    subcommands = next((action for action in actions if isinstance(action, _SubParsersAction)), None)
    if subcommands:
        for listed in subcommands._choices_actions:
            yield from _commands(subcommands.choices[listed.dest], f"{name} {listed.dest}", str(listed.help))
        return

    yield f"## `{name}`"
    yield f"{summary[0].upper()}{summary[1:].removesuffix('.')}."
    actions.sort(key=lambda action: (bool(action.option_strings), not action.required))
    takes_settings = any(action.dest == "config" for action in actions)
    settings = [action for action in actions if takes_settings and action.option_strings and _is_setting(action)]
    yield _table(["Argument", "Meaning"], [_argument(action) for action in actions if action not in settings])
    if settings:
        options = _listed(action.option_strings[0] for action in settings)
        yield f"It also takes these [settings](settings.md): {options}."


def _is_setting(action: Action) -> bool:
    return action.dest in Settings.model_fields


def _argument(action: Action) -> tuple[str, str]:
    """Return how an argument is typed, and its help."""
    meaning = (action.help or "") % vars(action)
    meaning = re.sub(r"`[^`]*`|--[a-z][a-z-]*", lambda found: f"`{found[0].strip('`')}`", meaning)
    value = str(action.metavar or action.dest.upper())
    words = [str(word) for word in action.choices or []]
    if "|" in value and not value.isupper():  # the choices of a setting, which argparse does not check
        words = value.split("|")
    if words:
        value = "CHOICE"
        meaning += f"<br>Choices: {_listed(words)}."
    value = value.replace("|", " or ")
    shapes = {0: "", "?": f"[{value}]", "+": f"{value} ...", "*": f"[{value} ...]"}
    typed = " ".join([*action.option_strings[:1], shapes.get(action.nargs, value)]).strip()
    if action.required and action.option_strings:
        return f"`{typed}` (required)", meaning
    return f"`{typed}`", meaning


def _api() -> Iterator[str]:
    public = {name: getattr(hyperred, name) for name in hyperred.__all__}
    yield "## Functions"
    for name, function in public.items():
        if inspect.isfunction(function):
            yield f"### `{name}`"
            returned = re.sub(r"\w+\.|'", "", inspect.formatannotation(function.__annotations__["return"]))
            yield f"`hyperred.{name}{_signature(function)} -> {returned}`"
            yield str(inspect.getdoc(function))
    yield "## Classes"
    for kind in sorted([*filter(inspect.isclass, public.values()), BuildReview], key=lambda kind: kind.__name__):
        yield f"### `{kind.__name__}`"
        yield str(inspect.getdoc(kind))
        members = [] if issubclass(kind, Exception) else list(_members(kind))
        if members:
            yield _table(["Member", "Does"], members)


def _members(kind: type) -> Iterator[tuple[str, str]]:
    for name, member in vars(kind).items():
        if name.startswith("_"):
            continue
        if isinstance(member, property):
            yield f"`{name}`", str(inspect.getdoc(member))
        elif inspect.isfunction(member):
            yield f"`{name}{_signature(member)}`", str(inspect.getdoc(member))


def _signature(function: Callable[..., object]) -> str:
    """Return a function's parameters with their defaults, as they are declared."""
    declared = inspect.signature(function).parameters.values()
    code = inspect.unwrap(function).__code__
    named = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for parameter in declared
        if parameter.name != "self" and (parameter.name in named or parameter.kind is parameter.VAR_POSITIONAL)
    ]
    if code.co_flags & inspect.CO_VARKEYWORDS:  # which the signature spells out, for `help`
        parameters.append(inspect.Parameter("settings", inspect.Parameter.VAR_KEYWORD))
    return str(inspect.Signature(parameters))


def _tables(build: Path) -> Iterator[str]:
    built = hyperred.open(build)
    first_with: dict[tuple[tuple[str, str], ...], str] = {}
    for name, comment in built.sql("SELECT table_name, comment FROM duckdb_tables() ORDER BY table_name"):
        yield f"## `{name}`"
        yield comment
        query = (
            "SELECT column_name, data_type, comment FROM duckdb_columns() WHERE table_name = $1 ORDER BY column_index"
        )
        columns = built.sql(query, name).fetchall()
        first = first_with.setdefault(tuple((column, kind) for column, kind, _ in columns), name)
        if first == name:
            rows = [(f"`{column}`", f"`{kind}`", meaning or "") for column, kind, meaning in columns]
            yield _table(["Column", "Type", "Holds"], rows)
        else:
            yield f"Its columns are those of [`{first}`](#{first})."
    yield "## Named queries"
    yield _table(["Name", "Gives"], [(f"`{name}`", rows) for name, rows in named_queries().items()])


def _listed(words: Iterable[str]) -> str:
    return ", ".join(f"`{word}`" for word in words)


def _table(header: list[str], rows: Iterable[Iterable[str]]) -> str:
    lines = [
        " | ".join(cell.strip().replace("|", r"\|") for cell in row) for row in [header, ["---"] * len(header), *rows]
    ]
    return "\n".join(f"| {line} |" for line in lines)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sample = hyperred.build(out=folder, or_sample=True, progress=False)
        for page, text in current_pages(sample.out).items():
            page.write_text(text, encoding="utf-8")
