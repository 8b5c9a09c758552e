"""What a build was made from, so that a command cannot replace it by mistake."""

from collections.abc import Iterator
from pathlib import Path

from hyperred_build.engine.errors import BuildError
from hyperred_build.engine.folder import Description, InputFile
from hyperred_build.own.documents.files import document_files
from hyperred_build.own.graph.files import graph_files
from hyperred_build.pipeline.earlier import earlier_shards, names_a_build
from hyperred_build.settings import Settings
from hyperred_build.wikimedia.dumps.files import FORMATS, find_dumps
from hyperred_build.wikimedia.titles_file import category_title


def require_inputs(settings: Settings) -> None:
    """Raise BuildError unless there are a corpus and a graph. Where only dumps are named, their readers say it."""
    if settings.entities and not settings.graph:
        raise BuildError("--entities lists the entities of your own graph. Name that with --graph.")
    if settings.documents and not (settings.graph or settings.wikidata):
        raise BuildError(
            "Documents need a graph. Name your own or an earlier build with --graph, or dumps with --wikidata."
        )
    if not (settings.documents or settings.wikipedia or settings.is_live or settings.wikidata):
        raise BuildError(
            f"No {'corpus' if settings.graph else 'input'} was given. Name your own with --documents"
            f"{'' if settings.graph else ' and --graph'}, dumps with --wikipedia"
            f"{'' if settings.graph else ' and --wikidata'}, or live articles with --category."
        )


def input_files(settings: Settings) -> list[InputFile]:
    """Return the inputs with their sizes. A folder of documents is one, whose files may come and go, as is a build."""
    paths = [settings.titles] if settings.titles and settings.is_live else []
    for kind in FORMATS.values():
        locations = getattr(settings, kind.name)
        if locations:
            paths += find_dumps(locations, kind)
    sizes = {path: sum(file.stat().st_size for file in document_files(path)) for path in settings.documents}
    if names_a_build(settings):
        shards = earlier_shards(settings)
        sizes[settings.graph[0]] = sum(file.size for shard in shards for _, file in shard.files.values())
    else:
        tables = [file.path for file in graph_files(settings.graph)]
        paths += (*settings.graph, *tables, *settings.entities)
    sizes |= {path: path.stat().st_size for path in paths}
    return [InputFile(str(path.resolve()), size) for path, size in sizes.items()]


def refuse_replacement(earlier: Description, settings: Settings) -> None:
    """Raise BuildError if these settings leave out any input of the folder's finished build."""
    if settings.overwrite or (earlier.is_sample and settings.is_sample):
        return
    lost = list(_left_out(earlier, settings))
    if lost:
        others = f" and {len(lost) - 1:,} more" if len(lost) > 1 else ""
        raise BuildError(
            f"The build in {settings.folder} was made from {lost[0]}{others}, which these inputs leave out. "
            "Nothing was changed. Choose another folder, name those inputs too, or add --overwrite to replace it."
        )


def _left_out(earlier: Description, settings: Settings) -> Iterator[str]:
    categories = set(map(category_title, settings.category))
    yield from (title for title in map(category_title, earlier.settings["category"]) if title not in categories)
    files = input_files(settings)
    named = {path.resolve() for path in (*settings.wikipedia, *settings.wikidata)} | {Path(file.path) for file in files}
    moved = {(Path(file.path).name, file.size) for file in files}
    for file in earlier.inputs:
        path = Path(file.path)
        is_named = path.exists() and not named.isdisjoint((path, path.parent))  # even if a newer dump lies beside it
        if not is_named and (path.name, file.size) not in moved:
            yield file.path
