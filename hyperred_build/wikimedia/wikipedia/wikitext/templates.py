"""What each template stands for. Dumps hold no Lua and no rendered text, so a table restates it as wikitext."""

import fnmatch
import re
from collections.abc import Callable, Mapping
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Literal

from hyperred_build.engine.errors import BuildError
from hyperred_build.settings.stated import read_toml
from hyperred_build.wikimedia.wikipedia.wikitext.call import Call
from hyperred_build.wikimedia.wikipedia.wikitext.formats import FORMATS
from hyperred_build.wikimedia.wikipedia.wikitext.phrases import FUNCTIONS

TEMPLATES_FILE = Path(__file__).parents[3] / "english/templates.toml"

Renderer = Callable[[Call], str] | Literal[""]
"""The empty string is for a template that shows no prose."""

_LONGEST_NAME = 255  # MediaWiki's limit on a title
_PLACEHOLDER = re.compile(r"(?<!\{)\{(?P<keys>\w[\w |-]*+)(?::(?P<format>\w*+))?\}")


class Templates:
    """Renderers by name. A table goes before those after it, and within one, a whole name before a pattern."""

    def __init__(self, *tables: Mapping[str, Renderer]) -> None:
        self._tables = [
            (table, [(_pattern(name), renderer) for name, renderer in table.items() if "*" in name]) for table in tables
        ]
        self._renderer = lru_cache(maxsize=10_000)(self._look_up)

    def is_rendered(self, name: str) -> bool:
        return bool(self._renderer(name))

    def is_silent(self, name: str) -> bool:
        return self._renderer(name) == ""

    def expand(self, call: Call) -> str | None:
        """Return the wikitext that a call stands for, or None if that is unknown."""
        renderer = self._renderer(call.name)
        try:
            return renderer(call) if callable(renderer) else renderer
        except (ValueError, LookupError, TypeError, ArithmeticError):  # arguments of a form that the renderer lacks
            return None

    def _look_up(self, name: str) -> Renderer | None:
        for table, patterns in self._tables:
            if name in table:
                return table[name]
            for pattern, renderer in patterns:
                if pattern.match(name):
                    return renderer
        return None


def load_templates(own_file: Path | None = None) -> Templates:
    """Return the shipped templates, under those of the user's file. Raises BuildError for a fault in it."""
    return Templates(_read(own_file), _shipped()) if own_file else _only_shipped()


def template_name(written: str) -> str:
    """Return the key for a name as an editor wrote it. A magic word keeps its colon and loses its argument."""
    name = " ".join(written.replace("_", " ").split()).lower().removeprefix("template:")[:_LONGEST_NAME]
    word, colon, _ = name.partition(":")
    return word + colon if word != "#tag" else name


@cache
def _shipped() -> dict[str, Renderer]:
    return _read(TEMPLATES_FILE)


@cache
def _only_shipped() -> Templates:
    return Templates(_shipped())


def _read(path: Path) -> dict[str, Renderer]:
    table: dict[str, Renderer] = {}
    for names, entry in read_toml(path).items():
        try:
            renderer = _renderer_of(entry)
        except ValueError as fault:
            raise BuildError(f"{path}: the entry '{names}' {fault}") from None
        for name in (template_name(written.strip("{}")) for written in names.split("|")):
            if name in table or not name:
                raise BuildError(f"{path}: the entry '{names}' has a name that is blank or defined twice: '{name}'.")
            table[name] = renderer
    return table


def _renderer_of(entry: object) -> Renderer:
    match entry:
        case "":
            return ""
        case str():
            return _renderer_of([entry])
        case [*wordings] if wordings and all(isinstance(wording, str) for wording in wordings):
            return partial(_fill_in, [_checked(str(wording)) for wording in wordings])
        case {"function": str(name), **others} if not others:
            if name not in FUNCTIONS:
                raise ValueError(f"names the function '{name}'. The functions are {', '.join(FUNCTIONS)}.")
            return FUNCTIONS[name]
    raise ValueError(
        'is not a wording in quotes, a list of them, or { function = "name" }. '
        "The file has no [sections], and a name with a dot or a space needs quotes."
    )


def _checked(wording: str) -> str:
    if "{{{" in wording:
        raise ValueError("writes an argument as {{{1}}}. Here it is {1}.")
    if "<" in wording:
        raise ValueError("has HTML. Write only the words that a reader sees, and &lt; for the sign.")
    rest = _PLACEHOLDER.sub("", wording)
    if re.search("[{}]", rest.replace("{{", "").replace("}}", "")) or rest.count("{{") != rest.count("}}"):
        raise ValueError("has a brace that belongs to no argument, such as {1}, and to no template.")
    for placeholder in _PLACEHOLDER.finditer(wording):
        name = placeholder["format"]
        if name is not None and name not in FORMATS:
            raise ValueError(f"names the format '{name}'. The formats are {', '.join(FORMATS)}.")
    return wording


def _fill_in(wordings: list[str], call: Call) -> str:
    """Use the first wording for which the call has every argument, or else the last unless it is a link."""

    def argument(placeholder: re.Match[str]) -> str:
        keys = placeholder["keys"]
        return call.name.upper() if keys == "0" else call.get(*map(str.strip, keys.split("|")))

    def spelt_out(placeholder: re.Match[str]) -> str:
        text = argument(placeholder)
        return FORMATS[placeholder["format"]](text) if text and placeholder["format"] else text

    for wording in wordings:
        if all(map(argument, _PLACEHOLDER.finditer(wording))):
            return _PLACEHOLDER.sub(spelt_out, wording)
    if "[[" in wordings[-1]:
        raise LookupError("a link lacks part of its title")
    return _PLACEHOLDER.sub(spelt_out, wordings[-1])


def _pattern(name: str) -> re.Pattern[str]:
    """Compile a name in which only `*` is special. What fnmatch makes of it cannot backtrack without bound."""
    return re.compile(fnmatch.translate(re.sub(r"[?[]", r"[\g<0>]", name)))
