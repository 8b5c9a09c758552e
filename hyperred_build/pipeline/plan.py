"""What a command will run with: the folder's own settings, changed by a TOML file and then by what was given."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from hyperred_build.engine.errors import BuildError
from hyperred_build.engine.folder import BuildFolder
from hyperred_build.pipeline import migrations
from hyperred_build.pipeline.applicability import refuse_inapplicable
from hyperred_build.pipeline.rebuilding import Rebuild
from hyperred_build.settings import EXPORT_GROUPS, SAMPLE, SAMPLE_FOLDER, Settings, usual_linker
from hyperred_build.settings.stated import stated_settings

EXPORT_SETTINGS = frozenset(name for group in EXPORT_GROUPS for name in group.model_fields)

_DUMPS, _LIVE = {"wikipedia", "wikidata"}, {"category", "titles"}
_CORPORA = {"wikipedia", "documents", *_LIVE}
_ADDRESSES = ("spotlight_url", "corenlp_url")


@dataclass(frozen=True)
class Plan:
    settings: Settings
    notes: list[str] = field(default_factory=list)  # what was inherited, and what changed
    rebuild: Rebuild | None = None  # if the TOML file is a dataset's recipe

    @classmethod
    def for_build(cls, config: Path | str | None = None, *, or_sample: bool = False, **given: Any) -> Self:
        """With `or_sample`, build the bundled sample if neither the command nor the folder names an input."""
        stated = Settings.load(config, **given)
        out = SAMPLE_FOLDER.absolute() if or_sample and not (stated.out or stated.has_input) else stated.folder
        rebuild = Rebuild.of(config, BuildFolder(out))
        if rebuild:
            given = rebuild.implied_settings() | {name: value for name, value in given.items() if value is not None}
        plan = cls._load(BuildFolder(out), config, given, Settings.model_fields, is_recipe=bool(rebuild))
        if rebuild:
            rebuild.require_inputs(plan.settings)
        return cls(plan.settings.or_sample() if or_sample else plan.settings, plan.notes, rebuild)

    @classmethod
    def for_export(cls, out: Path, /, config: Path | str | None = None, **given: Any) -> Self:
        """Return the plan of an export. A TOML file's other settings are a build's, and are passed over."""
        others = sorted((given.keys() & Settings.model_fields.keys()) - EXPORT_SETTINGS)
        if others:
            raise BuildError(f"Only a build can change {', '.join(others)}, and an export cannot.")
        folder = BuildFolder(out.expanduser().absolute())
        folder.require_finished()
        return cls._load(folder, config, given, EXPORT_SETTINGS)

    @classmethod
    def _load(
        cls,
        folder: BuildFolder,
        config: Path | str | None,
        given: dict[str, Any],
        scope: Collection[str],
        *,
        is_recipe: bool = False,
    ) -> Self:
        description = migrations.describe(folder) if folder.is_finished() else None
        earlier = dict(description.settings) if description else {}
        if description and description.is_sample:  # it lies wherever hyperred is installed now
            earlier |= {name: (str(SAMPLE),) for name in _DUMPS if earlier[name]}
        values = {name: value for name, value in earlier.items() if not _is_the_machines(name, value)}
        if values.get("linker") == usual_linker(earlier):  # it follows the kind of corpus
            del values["linker"]
        if description and description.is_sample and values["verify"] == "quick":  # and this is the sample's alone
            del values["verify"]
        stated = {name: value for name, value in stated_settings(config, given).items() if _applies(name, scope)}
        replaced = set(_replaced_inputs(values, stated))
        values = {name: value for name, value in values.items() if name not in replaced}

        settings = Settings.load(**values | stated | {"out": folder.root, "preset": None})
        settings = _with_split_seed(settings, earlier.get("split_seed"), is_stated="split_seed" in stated)
        if settings.has_input:  # a recipe has all that its folder remembered, whether or not it applied
            refuse_inapplicable(settings, given.keys() & stated.keys() if is_recipe else stated.keys())
        if not earlier:
            return cls(settings)
        unstated = set(scope) - stated.keys()
        return cls(
            settings, list(_differences(Settings(**earlier).remembered(), settings.remembered(), unstated, folder))
        )


def _replaced_inputs(values: dict[str, Any], stated: dict[str, Any]) -> Iterator[str]:
    """Yield the folder's inputs that give way: its corpus to a corpus, and its graph to a graph.

    Titles are no other corpus for a folder that stays with a dump. They choose from it.
    """
    stays_with_a_dump = values.get("wikipedia") and stated.get("wikipedia", True) not in ("", [""], [])
    corpora = _CORPORA - {"titles"} if stays_with_a_dump else _CORPORA
    if stated.get("wikipedia") and stays_with_a_dump:
        yield from corpora
    elif any(map(stated.get, corpora)):
        yield from _CORPORA
    if stated.get("wikidata"):
        yield from ("graph", "entities")
    if stated.get("graph") or (any(map(stated.get, _LIVE & corpora)) and values.get("wikipedia")):
        yield "wikidata"


def _applies(name: str, scope: Collection[str]) -> bool:
    """Return whether the command takes it. A name that is no setting is let through, for the model to refuse."""
    return name in scope or name not in Settings.model_fields


def _is_the_machines(name: str, value: Any) -> bool:
    """Return whether this is a service's address that nobody chose, and so is left to the folder's present machine."""
    return name in _ADDRESSES and value == Settings.model_fields[name].default


def _with_split_seed(settings: Settings, earlier: int | None, *, is_stated: bool) -> Settings:
    """Return the settings with the seed of the split, which is chosen when splits are assigned and then stays."""
    if earlier is None or settings.resplit:
        is_own = settings.split_seed is not None and (is_stated or settings.split_seed != earlier)
        return settings if is_own else settings.model_copy(update={"split_seed": settings.seed})
    if settings.split_seed not in (None, earlier):
        raise BuildError(
            f"The articles of {settings.folder} got their splits with split_seed = {earlier}, and keep them. "
            "Add --resplit to assign them again."
        )
    return settings.model_copy(update={"split_seed": earlier})


def _differences(
    earlier: dict[str, Any], now: dict[str, Any], unstated: Collection[str], folder: BuildFolder
) -> Iterator[str]:
    usual = Settings.model_validate({"split_seed": now["seed"], "linker": usual_linker(now)}).remembered()
    if folder.describe().is_sample:
        usual["verify"] = "quick"
    changed = [name for name in now if now[name] != earlier[name]]
    inherited = [name for name in now if now[name] != usual[name] and name in unstated and name not in changed]
    if inherited:
        yield f"Inherited from {folder.root}: " + "; ".join(f"{name} = {_shown(now[name])}" for name in inherited)
    if changed:
        yield "Changed: " + "; ".join(f"{name} from {_shown(earlier[name])} to {_shown(now[name])}" for name in changed)
    if "seed" in changed and "split_seed" not in changed:
        yield "The new seed is for training. The splits stay as they are, unless you add --resplit."


def _shown(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(value) or "none"
    text = str(value).lower() if isinstance(value, bool | None) else str(value)
    return f"{text.partition('//')[0]}//{text.rpartition('@')[2]}" if "://" in text and "@" in text else text
