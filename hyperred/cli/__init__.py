"""The `hyperred` command line. Each command imports its own work, so that `--help` and queries start at once."""

import argparse
import os
import sys
from collections.abc import Callable, Sequence
from inspect import signature
from pathlib import Path
from typing import get_origin

from pydantic.fields import FieldInfo

from hyperred import __version__, parameters
from hyperred.cli import annotate, commands, download
from hyperred.errors import Error, NoFactsError, as_public_error
from hyperred_build.settings import GROUPS
from hyperred_build.settings.groups import shown_default
from hyperred_build.settings.types import OR_OWN, choices

_NO_FACTS = 3  # an exit status. argparse has taken 2.
_METAVARS = {"Path": "PATH", "int": "N", "float": "X", "date": "DATE", "ByteSize": "SIZE"}


def main(arguments: Sequence[str] | None = None) -> int:
    options = vars(_parser().parse_args(arguments))
    try:
        with as_public_error():
            options.pop("run")(**options)
    except Error as error:
        print(f"hyperred: {error.with_options}", file=sys.stderr)
        return _NO_FACTS if isinstance(error, NoFactsError) else 1
    except KeyboardInterrupt:
        print("\nhyperred: interrupted. Finished work is kept, and the same command resumes it.", file=sys.stderr)
        return 130
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="hyperred", description="Build datasets of hyper-relational facts from Wikipedia or your own data."
    )
    parser.add_argument("--version", action="version", version=f"hyperred {__version__}")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(run: Callable[..., None], *, on_a_build: bool = False) -> argparse.ArgumentParser:
        """Add the command that has a function's name, its docstring's first line, and its parameters as options."""
        summary = (run.__doc__ or "").partition("\n")[0]
        subparser = subparsers.add_parser(run.__name__, help=summary, description=summary)
        subparser.set_defaults(run=run)
        if on_a_build:
            subparser.add_argument("out", metavar="DIR", type=Path, help="The build folder.")
        if "quiet" in signature(run).parameters:
            subparser.add_argument("--quiet", action="store_true", help="Show no progress.")
        return subparser

    command(commands.demo).add_argument("--out", metavar="DIR", help="The build folder. (default: out/sample)")
    download.add_options(command(download.download))
    _add_settings(command(commands.build), parameters.BUILD, usage="")

    query = command(commands.query, on_a_build=True)
    query.add_argument("query", metavar="SQL|NAME", nargs="?", help="Leave it out to list the named queries.")
    query.add_argument("arguments", metavar="ARGUMENT", nargs="*", help="Values for $1, $2 and so on.")
    query.add_argument(
        "--format",
        dest="output_format",
        choices=("table", "csv", "json"),
        default="table",
        help="How to print the rows. (default: table)",
    )

    _add_settings(command(commands.export, on_a_build=True), parameters.EXPORT, usage="DIR ")
    diff = command(commands.diff)
    diff.add_argument("first", metavar="DIR", type=Path, help="The build to compare with.")
    diff.add_argument("second", metavar="DIR", type=Path, help="The build that gained and lost facts.")
    diff.add_argument("--json", dest="as_json", action="store_true", help="Print JSON, with every relation.")
    annotate.add_options(command(annotate.annotate, on_a_build=True))
    nary = command(commands.nary, on_a_build=True)
    for name, field in parameters.NARY.items():
        _add_option(nary, name, field)
    extract = command(commands.extract)
    extract.usage = "%(prog)s MODEL [--input PATH ...] [--build DIR] --out FILE [OPTION ...]"
    extract.add_argument("model", metavar="MODEL", help=parameters.EXTRACT["model"].description)
    extract.add_argument("--out", metavar="FILE", required=True, help=parameters.EXTRACT["out"].description)
    for name, field in parameters.EXTRACT.items():
        if not field.is_required():
            _add_option(extract, name, field)
    serve = command(commands.serve)
    serve.add_argument("--port", type=int, default=4200, metavar="N", help="The server's port. (default: 4200)")
    return parser


def _add_settings(parser: argparse.ArgumentParser, fields: parameters.Fields, usage: str) -> None:
    parser.usage = f"%(prog)s {usage}[OPTION ...]"
    parser.add_argument("--config", metavar="FILE.toml", type=Path, help="Settings, which options override.")
    for group in GROUPS:
        section = parser.add_argument_group(group.__doc__ if fields.keys() & group.model_fields else None)
        for name in group.model_fields:
            if name in fields:
                _add_option(section, name, fields[name])


def _add_option(section: argparse._ActionsContainer, name: str, field: FieldInfo) -> None:
    """Add a setting's option. The model, not argparse, converts and checks the value."""
    flag, description = f"--{name.replace('_', '-')}", str(field.description).replace("%", "%%")
    if field.annotation is bool:
        section.add_argument(flag, action=argparse.BooleanOptionalAction, help=description)
    elif get_origin(field.annotation) is list:
        section.add_argument(flag, action="extend", nargs="+", metavar=_metavar(field), help=description)
    else:
        default = shown_default(field)
        if default is not None:
            description += f" (default: {default})"
        section.add_argument(flag, metavar=_metavar(field), help=description)


def _metavar(field: FieldInfo) -> str:
    words = list(choices(field.annotation))
    if words:
        if OR_OWN in field.metadata:
            words.append("PACKAGE:CLASS")
        return "|".join(words)
    if str(field.default).startswith("http"):
        return "URL"
    return next((word for kind, word in _METAVARS.items() if kind in str(field.annotation)), "NAME")
