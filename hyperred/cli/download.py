"""The `hyperred download` command."""

import argparse
import shlex
from contextlib import closing
from datetime import date
from pathlib import Path

from hyperred_build.engine.errors import BuildError
from hyperred_build.settings import Settings

WIKIS = ("wikipedia", "wikidata")


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", metavar="DIR", type=Path, required=True, help="The folder for the dumps.")
    add("--date", dest="until", metavar="DATE", type=_day, help="Take the dumps of this day, or the last before it.")
    add("--mirror", metavar="URL", default="https://dumps.wikimedia.org", help="(default: %(default)s)")
    add("--only", choices=WIKIS, help="Download one of the two.")
    add("--layout", choices=("multistream", "sharded"), help="Wikipedia's. The default is whichever is newer.")
    add("--contact", metavar="EMAIL|URL", help="How Wikimedia can reach you, which it asks of all clients.")
    add("--dry-run", action="store_true", help="Name the dumps and their sizes, and stop.")


def download(
    out: Path, until: date | None, mirror: str, only: str | None, layout: str | None, contact: str | None, dry_run: bool
) -> None:
    """Download the latest complete Wikipedia and Wikidata dumps."""
    from rich.filesize import decimal

    from hyperred_build.wikimedia.contact import usable_contact
    from hyperred_build.wikimedia.download import choose, download_releases
    from hyperred_build.wikimedia.releases import LAYOUTS, Mirror
    from hyperred_build.wikimedia.web import Client

    if not mirror.lower().startswith(("http://", "https://")):
        raise BuildError(f"--mirror {mirror}: an address begins with http:// or https://")
    out = out.expanduser()
    layouts = [offered for offered in LAYOUTS if offered.wiki == "wikidata" or layout in (None, offered.name)]
    with closing(Client(usable_contact(Settings.load(contact=contact).contact))) as client:
        source = Mirror(client, mirror.rstrip("/"))
        releases = [
            choose(source, [offered for offered in layouts if offered.wiki == wiki], until, out)
            for wiki in ([only] if only else WIKIS)
        ]
        for kind, day, files in releases:
            size = decimal(sum(file.size for file in files))
            noun = "files" if len(files) > 1 else "file"
            print(f"{kind.wiki.title()} of {day}, {kind.name}: {size} in {len(files)} {noun}")
        if dry_run:
            return
        download_releases(client, releases, out)
    inputs = " ".join(f"--{wiki} {shlex.quote(str(out)) if only in (None, wiki) else 'PATH'}" for wiki in WIKIS)
    print(f"\nThe download is complete. Next:\n  hyperred build {inputs} --out build")


def _day(written: str) -> date:
    try:
        return date.fromisoformat(written)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{written!r} is not a date such as 2026-06-01 or 20260601") from None
