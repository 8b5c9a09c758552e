"""`recipe-splits.csv`: what a folder remembers of its splits, with a hash in place of each id and name.

A folder that takes these rows keeps a key hashed until its own inputs have the thing that it stands for.
"""

import glob
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from hyperred_build.dataset.assignments import Assignment, write_rows
from hyperred_build.engine import database
from hyperred_build.engine.errors import BuildError

FILE_NAME = "recipe-splits.csv"

OWN, INHERITED, RENAMED = ("ledger",), ("inherited",), ("renamed",)
INHERITANCE = ("ledger", "held out")
"""The parts that make the table `inherited` of a build that takes this dataset's dev and test."""


def write_assignments(connection: DuckDBPyConnection, dataset: Path, *, is_verified: bool) -> None:
    """Write the file from a connection to the tables of a finished selection."""
    connection.execute(database.sql("select/macros"))
    connection.execute("SET VARIABLE verified = ?", [is_verified])
    connection.execute(f"CREATE VIEW inheritance AS {database.sql('splits/inherited')}")
    connection.sql(database.sql("recipe/splits")).write_csv(str(dataset / FILE_NAME))


def copy_assignments(dataset: Path, parts: tuple[str, ...], destination: Path) -> Path:
    """Write those parts of a published dataset's file as a table of `Assignment`, and return its path."""
    path = dataset / FILE_NAME
    if not path.is_file():
        raise BuildError(f"{path} is missing. It belongs to the dataset, whose splits cannot be taken without it.")
    try:
        with database.opened() as connection:
            wanted = {"file": glob.escape(str(path)), "parts": list(parts)}
            found = connection.execute(database.sql("recipe/read_splits"), wanted)
            return write_rows(destination, Assignment, map(Assignment._make, database.fetch_rows(found)))
    except duckdb.Error as error:
        cause = str(error).partition("\n")[0]
        raise BuildError(f"{path} is damaged: {cause}") from None
