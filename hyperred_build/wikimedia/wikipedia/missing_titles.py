"""Say which of the titles that were to choose from a dump are none of its articles."""

from collections.abc import Sequence

import pyarrow.parquet as pq

from cubere.console import warn
from hyperred_build.engine.errors import BuildError
from hyperred_build.engine.folder import BuildFolder
from hyperred_build.wikimedia.titles_file import without_number

_TITLES_SHOWN = 10


def report_missing_titles(listed: Sequence[str], folder: BuildFolder, shards: Sequence[str]) -> None:
    """Warn of them, and raise BuildError if they are all. One that is a redirect is given with its target."""
    found: set[str] = set()
    for shard in shards:
        found.update(pq.read_table(folder.table_file("pages", shard), columns=["title"])["title"].to_pylist())
    missing = [title for title in listed if title not in found and without_number(title) not in found]
    if not missing:
        return
    shown = {title: title for title in missing[:_TITLES_SHOWN]}
    for shard in shards:
        redirects = pq.read_table(folder.table_file("redirects", shard), filters=[("title", "in", list(shown))])
        for row in redirects.to_pylist():
            shown[row["title"]] = f"{row['title']}, which redirects: list {row['target']} instead"
    heading = f"The dump has no article with prose for {len(missing):,} of the {len(listed):,} titles, such as:"
    message = "\n  ".join([heading, *shown.values()])
    if not found:
        raise BuildError(message)
    warn(message)
