"""`recipe.toml`: a TOML file of settings, with a table `[recipe]` for the versions, the inputs and the result."""

import shlex
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Any

import msgspec
import tomlkit

from hyperred_build.engine.errors import BuildError
from hyperred_build.engine.fingerprints import json_hash
from hyperred_build.engine.folder import Description
from hyperred_build.settings import SAMPLE, Settings
from hyperred_build.settings.stated import RECIPE_TABLE, read_toml

FILE_NAME = "recipe.toml"
FORMAT_VERSION = 1

FETCHED = "fetched"
"""Stands in place of a setting for the inputs that a live build fetched."""

GRAPH_TABLES = "graph's tables"
"""Stands in place of a setting for the tables that `--graph` names through a .toml file."""

_HEADING = """\
# What decides this dataset's train, dev and test. The card gives the command that builds them again.
# An empty value is a setting that was not given.

"""
_SHOWN_HASH_DIGITS = 12


class RecipeInput(msgspec.Struct, frozen=True):
    setting: str
    name: str
    size: int
    sha256: str  # empty if the folder was built before hashes were kept


class DatasetRecipe(msgspec.Struct, kw_only=True):
    hyperred_format: int = FORMAT_VERSION
    from_sample: list[str]  # the settings that name the bundled sample
    has_inherited_splits: bool
    versions: dict[str, str]
    sha256: dict[str, str] = {}  # of each split's file
    inputs: list[RecipeInput]
    settings: dict[str, Any] = {}  # in the file, these stand outside the table


@dataclass(frozen=True)
class Difference:
    kind: str  # "setting", "input" or "version"
    name: str
    before: str
    after: str

    def __str__(self) -> str:
        return f"{self.kind} {self.name}: {self.before or 'none'}, and now {self.after or 'none'}"


def recipe_of(description: Description) -> DatasetRecipe:
    """Return a build's recipe, with every setting that decides the dataset and is neither a path nor an address."""
    settings = Settings(**description.settings)
    inputs = [RecipeInput(file.setting, file.name, file.size, file.sha256) for file in description.hashed_inputs]
    left_out = {name for name, field in Settings.model_fields.items() if "Path" in str(field.annotation)}
    left_out.update(file.setting for file in inputs)
    shareable = {
        name: "" if value is None else value
        for name, value in settings.recorded().items()
        if name not in left_out and not _is_path_or_address(value)
    }
    return DatasetRecipe(
        from_sample=[name for name in ("wikipedia", "wikidata") if _is_the_sample(getattr(settings, name))],
        has_inherited_splits=settings.splits_from is not None,
        versions=_versions(description),
        inputs=inputs,
        settings=shareable,
    )


def write_recipe(recipe: DatasetRecipe, dataset: Path) -> None:
    table = msgspec.to_builtins(recipe)
    text = tomlkit.dumps(table.pop("settings") | {RECIPE_TABLE: table})
    (dataset / FILE_NAME).write_bytes((_HEADING + text).encode())


def read_recipe(path: Path) -> DatasetRecipe | None:
    """Return None for a TOML file that holds only settings."""
    settings = read_toml(path)
    table = settings.pop(RECIPE_TABLE, None)
    if not isinstance(table, dict):
        return None
    version = table.get("hyperred_format")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise BuildError(f"{path} was written by a newer hyperred. Upgrade to use it.")
    try:
        return msgspec.convert(table | {"settings": settings}, DatasetRecipe)
    except msgspec.ValidationError as error:
        raise BuildError(f"The table [{RECIPE_TABLE}] of {path} is damaged: {error}.") from None


def input_options(recipe: DatasetRecipe) -> dict[str, str]:
    """Return the option with which to give each input that the user must bring, by its setting."""
    names: dict[str, list[str]] = {}
    for file in recipe.inputs:
        if file.setting not in (FETCHED, GRAPH_TABLES, *recipe.from_sample):
            names.setdefault(file.setting, []).append(f"./{file.name}" if file.name.startswith("-") else file.name)
    return {setting: shlex.join([f"--{setting.replace('_', '-')}", *files]) for setting, files in names.items()}


def rebuild_command(recipe: DatasetRecipe) -> str:
    return " ".join([f"hyperred build --config path/to/this/folder/{FILE_NAME}", *input_options(recipe).values()])


def differences(before: DatasetRecipe, after: DatasetRecipe) -> list[Difference]:
    """Return what differs between two builds. An input goes by its contents, so a renamed one is the same."""
    return [
        *_differing("setting", _worded_settings(before), _worded_settings(after)),
        *_differing_inputs(before, after),
        *_differing("version", before.versions, after.versions),
    ]


def _is_path_or_address(value: object) -> bool:
    if isinstance(value, list):
        return any(map(_is_path_or_address, value))
    text = str(value)
    return PurePath(text).is_absolute() or text.lower().startswith(("http://", "https://"))


def _is_the_sample(locations: list[Path]) -> bool:
    return [path.parts[-2:] for path in locations] == [SAMPLE.parts[-2:]]


def _versions(description: Description) -> dict[str, str]:
    """Return the version of each program and model. After an export by another release, one may have two."""
    found: dict[str, set[str]] = {}
    for stage in description.shards:
        for name, version in description.versions.get(stage, {}).items():
            found.setdefault(name, set()).add(version)
    versions = {name: " and ".join(sorted(found[name])) for name in sorted(found)}
    code = [description.code.get(stage) for stage in description.shards]
    return versions | {"hyperred's code": json_hash(code)[:_SHOWN_HASH_DIGITS]}


def _worded_settings(recipe: DatasetRecipe) -> dict[str, str]:
    worded = {"splits_from": "an earlier build" if recipe.has_inherited_splits else ""}
    for name, value in recipe.settings.items():
        if isinstance(value, list):
            worded[name] = ", ".join(map(str, value))
        else:
            worded[name] = str(value).lower() if isinstance(value, bool) else str(value)
    return worded


def _differing(kind: str, before: Mapping[str, str], after: Mapping[str, str]) -> Iterator[Difference]:
    for name in {**before, **after}:
        if before.get(name, "") != after.get(name, ""):
            yield Difference(kind, name, before.get(name, ""), after.get(name, ""))


def _differing_inputs(before: DatasetRecipe, after: DatasetRecipe) -> Iterator[Difference]:
    for setting in dict.fromkeys(file.setting for file in (*before.inputs, *after.inputs)):
        old = [file for file in before.inputs if file.setting == setting]
        new = [file for file in after.inputs if file.setting == setting]
        gone, added = _worded_files(old, but_for=new), _worded_files(new, but_for=old)
        if gone or added:
            yield Difference("input", setting, gone, added)


def _worded_files(files: list[RecipeInput], but_for: list[RecipeInput]) -> str:
    """Return the names, sizes and hashes of the files whose contents are not known to be among the others."""
    known = {file.sha256 for file in but_for}
    worded = []
    for file in files:
        if not file.sha256:
            worded.append(f"{file.name} (hash unknown)")
        elif file.sha256 not in known:
            worded.append(f"{file.name} ({file.size:,} bytes, SHA-256 {file.sha256[:_SHOWN_HASH_DIGITS]})")
    return ", ".join(worded)
