"""The stage that takes the graph's tables from an earlier build, which it leaves as it is."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from cubere.console import warn
from hyperred_build.engine.errors import BuildError
from hyperred_build.engine.folder import BuildFolder
from hyperred_build.engine.manifest import Counts, ShardRecord, WrittenFile
from hyperred_build.engine.stage import Output
from hyperred_build.engine.tables import Tables
from hyperred_build.own.records import is_table
from hyperred_build.pipeline import migrations
from hyperred_build.records.inputs import Graph
from hyperred_build.settings import Settings

GRAPH_STAGES = ("wikidata", "graph")


class EarlierShard(NamedTuple):
    files: dict[str, tuple[Path, WrittenFile]]  # by table
    counts: Counts

    @property
    def identity(self) -> object:
        return {table: file.digest for table, (_, file) in self.files.items()}


class ReuseGraph(Graph[EarlierShard]):
    name = "graph"
    made_of = ()

    def prepare(self) -> None:
        earlier_shards(self.settings)
        if self.settings.graph[1:] or self.settings.entities:
            raise BuildError(
                "An earlier build's graph is taken as it is. Give no other --graph with it, and no --entities. "
                'If the folder remembers some, --entities "" takes them back.'
            )

    def shards(self, tables: Tables) -> Iterable[EarlierShard]:
        (named,), source = self.settings.graph, _source(self.settings)
        if source.root != named:
            warn(f"{named} is no longer a finished build. The graph that came from it stays.")
        elif self.has_every_item() is False:
            warn(f"{named} was built live, so it holds only the part of Wikidata that its own articles needed.")
        scratch = BuildFolder(self.settings.folder).scratch_path()
        return _graph_shards(migrations.readable(source, GRAPH_STAGES, scratch))

    def has_every_item(self) -> bool | None:
        return migrations.describe(_source(self.settings)).has_every_item

    def run(self, inputs: EarlierShard, output: Output) -> None:
        output.counts.read, output.counts.dropped = inputs.counts.read, inputs.counts.dropped
        for table, (path, file) in inputs.files.items():
            output.adopt(table, path.resolve(), file)


def names_a_build(settings: Settings) -> bool:
    return any(path.is_dir() or not (is_table(path) or path.exists()) for path in settings.graph)


def earlier_shards(settings: Settings) -> list[EarlierShard]:
    return _graph_shards(_source(settings))


def _graph_shards(folder: BuildFolder) -> list[EarlierShard]:
    shards = folder.require_finished().shards
    stage = next(name for name in GRAPH_STAGES if name in shards)
    return [_shard(folder, record) for record in folder.require_shards(stage, shards[stage])]


def _source(settings: Settings) -> BuildFolder:
    """Return the earlier build or, if that has gone since this one took its tables, this one."""
    named, own = BuildFolder(settings.graph[0]), BuildFolder(settings.folder)
    if not named.is_finished() and own.is_finished() and own.describe().settings.get("graph") == [str(named.root)]:
        return own
    if not named.root.exists():
        raise BuildError(f"{named.root}: No such file or directory")
    if not named.description.exists():
        raise BuildError(
            "--graph takes a table (CSV, Parquet or xlsx), a .toml that describes tables, or the folder of a build. "
            f"{named.root} is none of these."
        )
    return named


def _shard(folder: BuildFolder, record: ShardRecord) -> EarlierShard:
    files = {table: (folder.table_file(table, record.fingerprint), file) for table, file in record.files.items()}
    return EarlierShard(files, Counts.total([record]))
