"""The `hyperred download` command."""

import argparse
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Any

import hyperred
from hyperred.parameters import DUMP_LAYOUTS, MIRROR, WIKIS

if TYPE_CHECKING:
    from hyperred_build.wikimedia.releases import Release


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", metavar="DIR", type=Path, required=True, help="The folder for the dumps.")
    add("--date", metavar="DATE", help="Take the dumps of this day, or the last before it.")
    add("--mirror", metavar="URL", default=MIRROR, help="Where the dumps are published. (default: %(default)s)")
    add("--only", choices=WIKIS, help="Download one of the two.")
    add("--layout", choices=DUMP_LAYOUTS, help="Of Wikipedia's dump. The default is whichever is newer.")
    add("--contact", metavar="EMAIL|URL", help="How Wikimedia can reach you, which it asks of all clients.")
    add("--dry-run", action="store_true", help="Name the dumps and their sizes, and stop.")


def download(out: Path, only: str | None, dry_run: bool, **options: Any) -> None:
    """Download the latest complete Wikipedia and Wikidata dumps."""
    hyperred.download(out, only=only, dry_run=dry_run, announce=_announce, **options)
    if not dry_run:
        folder = shlex.quote(str(out.expanduser()))
        inputs = " ".join(f"--{wiki} {folder if only in (None, wiki) else 'PATH'}" for wiki in WIKIS)
        print(f"\nThe download is complete. Next:\n  hyperred build {inputs} --out build")


def _announce(release: "Release") -> None:
    from rich.filesize import decimal

    layout, day, files = release
    size = decimal(sum(file.size for file in files))
    noun = "files" if len(files) > 1 else "file"
    print(f"{layout.wiki.title()} of {day}, {layout.name}: {size} in {len(files)} {noun}")
