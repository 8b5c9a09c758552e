"""The `hyperred` command line. Each command imports its own work, so that `--help` and queries start at once."""

import argparse
import os
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Literal, get_args, get_origin

from pydantic.fields import FieldInfo

from hyperred_build.errors import BuildError
from hyperred_build.settings import Selection, Settings, Training


def main(arguments: Sequence[str] | None = None) -> int:
    options = vars(_parser().parse_args(arguments))
    from flows import commands

    command: Callable[..., None] = getattr(commands, options.pop("command"))
    try:
        command(**options)
    except BuildError as error:
        print(f"hyperred: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("\nhyperred: interrupted. Finished work is kept, and the same command resumes it.", file=sys.stderr)
        return 130
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="hyperred", description="Build datasets of hyper-relational facts from Wikipedia and Wikidata."
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str, *, on_a_build: bool = False) -> argparse.ArgumentParser:
        subparser = commands.add_parser(name, help=summary, description=summary)
        if on_a_build:
            subparser.add_argument("out", metavar="DIR", type=Path, help="The build folder.")
        return subparser

    demo = command("demo", "Build the bundled sample, and show some of its facts.")
    demo.add_argument("--out", metavar="DIR", help="The build folder. (default: out/sample)")

    _add_settings(command("build", "Build a dataset."), Settings.model_fields)

    query = command("query", "Run SQL or a named query on a build.", on_a_build=True)
    query.add_argument("query", metavar="SQL|NAME", nargs="?", help="Leave it out to list the named queries.")
    query.add_argument("arguments", metavar="ARGUMENT", nargs="*", help="Values for $1, $2 and so on.")
    query.add_argument("--format", dest="output_format", choices=("table", "csv", "json"), default="table")

    export = command("export", "Select and export a build's facts again, with other settings.", on_a_build=True)
    _add_settings(export, Selection.model_fields)

    serve = command("serve", "Start a Prefect server on loopback, and serve the deployments.")
    serve.add_argument("--port", type=int, default=4200, metavar="N", help="(default: 4200)")
    return parser


def _add_settings(parser: argparse.ArgumentParser, names: Iterable[str]) -> None:
    """Add an option for each setting. The model, not argparse, converts and checks the values."""
    parser.add_argument(
        "--config", metavar="FILE.toml", type=Path, help="Settings to start from. Options override them."
    )
    for name in sorted(names, key=lambda name: (name in Training.model_fields, name in Selection.model_fields)):
        field = Settings.model_fields[name]
        flag = f"--{name.replace('_', '-')}"
        text = f"{field.description}".replace("%", "%%")
        if field.annotation is bool:
            parser.add_argument(flag, action=argparse.BooleanOptionalAction, help=text)
        elif get_origin(field.annotation) is list:
            parser.add_argument(flag, action="extend", nargs="+", metavar=_metavar(field), help=text)
        else:
            default = "" if field.default is None else f" (default: {field.default})"
            parser.add_argument(flag, metavar=_metavar(field), help=text + default)


def _metavar(field: FieldInfo) -> str:
    if get_origin(field.annotation) is Literal:
        return "|".join(get_args(field.annotation))
    kinds = {"Path": "PATH", "int": "N", "float": "X", "date": "DATE", "ByteSize": "SIZE", "Url": "URL"}
    return next((word for kind, word in kinds.items() if kind in str(field.annotation)), "NAME")


if __name__ == "__main__":
    sys.exit(main())
