"""The stage that chooses the dataset's facts from the aligned ones, and splits them."""

from duckdb import DuckDBPyConnection

from hyperred_build.database import scalar, sql
from hyperred_build.errors import BuildError
from hyperred_build.settings import Selection
from hyperred_build.stage import Output, SqlStage
from hyperred_build.tables import Tables


class Select(SqlStage):
    name = "select"
    depends_on = tuple(Selection.model_fields)
    reads_whole = ("alignments", "sentences", "properties")
    defines = ("aligned_facts", "facts")

    def run(self, inputs: Tables, output: Output) -> None:
        settings = self.settings
        with self.connect(inputs, output, seed=settings.seed, min_count=settings.min_count) as connection:
            for role, labels in (("relation", settings.relations), ("qualifier", settings.qualifiers)):
                ids = [found for label in labels for found in _property_ids(connection, role, label)]
                connection.execute(f"SET VARIABLE {role}s = ?::VARCHAR[]", [ids])
            for step in ("begin", "labels", "duplicates", "split", "leaks"):
                connection.execute(sql(f"select/{step}"))
            while scalar(connection, sql("select/long_tail")):
                pass
            self.define_tables(connection, output)


def _property_ids(connection: DuckDBPyConnection, role: str, label: str) -> list[str]:
    """Return the ids that a user means by an id, a name or "paper"."""
    if label.lower() == "paper":
        found = connection.execute(f"SELECT property_id FROM paper_labels WHERE is_{role}")
    else:
        matches = "lower(?) IN (lower(property_id), lower(name), lower(wikidata_name))"
        found = connection.execute(f"SELECT property_id FROM properties WHERE {matches}", [label.replace("_", " ")])
    if ids := [row[0] for row in found.fetchall()]:
        return ids
    nearest = "SELECT name FROM properties ORDER BY jaro_winkler_similarity(name, lower(?)) DESC LIMIT 1"
    suggestion = connection.execute(nearest, [label]).fetchall()[0][0]
    raise BuildError(f"No property has the id or name '{label}', given as a {role}. Did you mean '{suggestion}'?")
