"""What a folder notes for its recipe: a hash of each input, and the versions of the programs and models that ran."""

import hashlib
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any

from cubere.console import console
from cubere.storage.files import contents_hash
from hyperred_build.dataset.recipe.toml import FETCHED, GRAPH_TABLES
from hyperred_build.engine.fingerprints import json_hash, library_version
from hyperred_build.engine.folder import BuildFolder, HashedInput
from hyperred_build.engine.stage import Stage
from hyperred_build.mentions.services.corenlp import CoreNLP
from hyperred_build.mentions.services.spotlight import Spotlight
from hyperred_build.own.documents.files import document_files
from hyperred_build.own.graph.files import graph_files
from hyperred_build.pipeline.earlier import earlier_shards, names_a_build
from hyperred_build.settings import Settings
from hyperred_build.verifier.learned import LearnedVerifier
from hyperred_build.verifier.reader import base, merged
from hyperred_build.version import VERSION
from hyperred_build.wikimedia.dumps.files import FORMATS, find_dumps

_LONG_TO_HASH = 1_000_000_000  # bytes


def hash_inputs(
    settings: Settings, known: Sequence[HashedInput], among: Collection[str] | None = None
) -> list[HashedInput]:
    """Return the files that the settings name. One that is known and unchanged is not read again.

    The files of settings that are not `among` those given stay as they are known, and so do files that have gone.
    """
    by_stamp = {file.stamp: file for file in known}
    inputs = []
    for setting in settings.recorded():
        earlier = [file for file in known if file.setting == setting]
        if among is not None and setting not in among:
            inputs += earlier
        elif setting == "graph" and names_a_build(settings):
            inputs.append(_graph_of_a_build(settings))
        else:
            for path in paths_named(settings, setting):
                if path.exists():
                    inputs.append(_hashed(setting, path, by_stamp))
                else:
                    inputs += [file for file in earlier if file.name == path.name]
    if among is not None:
        return inputs + [file for file in known if file.setting in (GRAPH_TABLES, FETCHED)]
    inputs += [_hashed(GRAPH_TABLES, path, by_stamp) for path in _described_tables(settings)]
    return inputs + [_hashed(FETCHED, path, by_stamp) for path in _fetched(settings)]


def versions_of(stage: Stage[Any], settings: Settings) -> dict[str, str]:
    """Return the versions of the programs and models that shape a stage's output."""
    versions = {"hyperred": VERSION}
    packages = list(stage.libraries)
    if "spacy_model" in stage.depends_on and settings.spacy_model and not paths_named(settings, "spacy_model"):
        packages.append(settings.spacy_model)
    for collaborator in stage.collaborators:
        if isinstance(collaborator, LearnedVerifier):
            versions["verifier's base"] = f"{base.NAME} at {base.REVISION}"
            versions["verifier's adapter"] = f"SHA-256 {contents_hash(merged.ADAPTER)}"
        elif isinstance(collaborator, CoreNLP | Spotlight):
            versions[type(collaborator).__name__] = "a server, which does not give its version"
    for package in packages:
        version = library_version(package)
        if version:
            versions[package] = version
    return versions


def paths_named(settings: Settings, setting: str) -> list[Path]:
    """Return the files or folders that a setting has the build read. A recipe holds what `splits_from` gave."""
    value = getattr(settings, setting)
    if not value or setting == "splits_from":
        return []
    if setting in FORMATS:
        return find_dumps(value, FORMATS[setting])
    if setting == "spacy_model" and Path(value).is_dir():
        return [Path(value).absolute()]
    values = value if isinstance(value, list) else [value]
    return [path for path in values if isinstance(path, Path)]


def _described_tables(settings: Settings) -> list[Path]:
    """Return the tables that the graph's .toml files name, each once however often it is described."""
    if names_a_build(settings):
        return []
    return list(dict.fromkeys(file.path for file in graph_files(settings.graph) if file.described))


def _fetched(settings: Settings) -> Iterator[Path]:
    is_fetched = {"wikipedia": settings.is_live, "wikidata": settings.fetches_wikidata}
    for name, dump_format in FORMATS.items():
        path = BuildFolder(settings.folder).fetched / dump_format.fetched_name
        if is_fetched[name] and path.exists():
            yield path


def _hashed(setting: str, path: Path, by_stamp: dict[str, HashedInput]) -> HashedInput:
    """Return a file's hash, or for a folder that of its files' names and hashes."""
    if setting == "documents":
        files = sorted(document_files(path))
    else:
        files = sorted(file for file in path.rglob("*") if file.is_file()) if path.is_dir() else [path]
    size = sum(file.stat().st_size for file in files)
    stamp = json_hash([setting, *((str(file), file.stat().st_size, file.stat().st_ctime_ns) for file in files)])
    if stamp in by_stamp:
        return by_stamp[stamp]
    if size >= _LONG_TO_HASH:
        console.print(f"Hashing {path} for the recipe, once.")
    if path.is_dir():
        listed = [(file.relative_to(path).as_posix(), contents_hash(file)) for file in files]
        digest = hashlib.sha256(repr(listed).encode()).hexdigest()
    else:
        digest = contents_hash(path)
    return HashedInput(setting, path.name, size, digest, stamp)


def _graph_of_a_build(settings: Settings) -> HashedInput:
    files = [file for shard in earlier_shards(settings) for _, file in shard.files.values()]
    digest = hashlib.sha256(" ".join(sorted(file.digest for file in files)).encode()).hexdigest()
    return HashedInput("graph", settings.graph[0].name, sum(file.size for file in files), digest)
