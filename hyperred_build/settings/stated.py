"""What a command says, directly or through a TOML file or a preset, before it is checked."""

import tomllib
from pathlib import Path
from typing import Any

from hyperred_build.engine.errors import BuildError
from hyperred_build.settings.types import listed

RECIPE_TABLE = "recipe"
"""The table of a dataset's `recipe.toml` that holds what is no setting."""

PRESETS: dict[str, dict[str, Any]] = {
    "paper": {
        "linker": "spotlight-only",
        "spacy_model": "en_core_web_sm",
        "spacy_only": True,
        "coref": "corenlp-only",
        "pronouns": "paper",
        "relations": ["paper"],
        "qualifiers": ["paper"],
        "verify": "none",
        "max_per_statement": 0,
        "shared_statements": True,
        "merge_terms": True,
        "encoder": "paper",
    }
}


def stated_settings(config: Path | str | None, given: dict[str, Any]) -> dict[str, Any]:
    """Return what a command says, unchecked: values given directly over a TOML file's, and those over its preset's."""
    from_file = read_toml(Path(config).expanduser()) if config else {}
    values = {name.lower().replace("-", "_"): value for name, value in from_file.items() if name != RECIPE_TABLE}
    values |= {name: value for name, value in given.items() if value is not None}
    if _is_parquet(values.get("wikipedia")) and not values.get("documents"):  # whose plain text reads as documents do
        values["documents"] = values.pop("wikipedia")
    return with_preset(values)


def _is_parquet(locations: object) -> bool:
    """Return whether a setting names only Parquet files, or folders that have those and no dump."""
    named = listed(locations)
    if not (named and isinstance(named, list | tuple)):
        return False
    paths = [Path(str(location)).expanduser() for location in named]
    return all(
        path.suffix.lower() == ".parquet" or (any(path.glob("*.parquet")) and not any(path.glob("*.xml*")))
        for path in paths
    )


def with_preset(values: dict[str, Any]) -> dict[str, Any]:
    """A blank preset takes back all that any preset sets."""
    blanks = {name: "" for preset in PRESETS.values() for name in preset}
    return (PRESETS | {"": blanks}).get(str(values.get("preset")).lower(), {}) | values


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise BuildError(f"{path}: {error.strerror}") from None
    except ValueError as error:
        raise BuildError(f"{path} is not TOML in UTF-8: {error}") from None
