"""The ways to run stages on a folder: a whole build, a new selection, and another dataset from the same links."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import duckdb
import msgspec

from cubere.console import console, warn
from hyperred_build.dataset.publish import publish
from hyperred_build.dataset.recipe.toml import recipe_of
from hyperred_build.dataset.report import Report, where_facts_were_lost
from hyperred_build.engine.errors import BuildError, NoFacts, Unavailable
from hyperred_build.engine.executors import Executor, run_here
from hyperred_build.engine.folder import BuildFolder, Derived, Description
from hyperred_build.engine.run import Run
from hyperred_build.engine.stage import Stage
from hyperred_build.pipeline import assembly, ingredients, migrations, remembered_splits
from hyperred_build.pipeline.inputs import input_files, refuse_replacement, require_inputs
from hyperred_build.pipeline.plan import EXPORT_SETTINGS, Plan
from hyperred_build.pipeline.rebuilding import Rebuild
from hyperred_build.records.rows import counts_in_words
from hyperred_build.settings import Settings
from hyperred_build.wikimedia.dumps.cuts import delete_other_indexes

Stages = Sequence[Stage[Any]]


def build(plan: Plan, execute: Executor = run_here) -> Report:
    """Run every stage, reusing each shard that an earlier run finished with the same inputs, settings and code."""
    settings = plan.settings
    require_inputs(settings)
    upgrade(BuildFolder(settings.folder))
    stages: Stages = assembly.stages(settings)
    prepared(stages[:-1] if plan.rebuild else stages)  # selection may need the recipe's judgements
    with held(BuildFolder(settings.folder), for_sample=settings.is_sample) as folder:
        description = folder.describe()
        if description.shards:
            refuse_replacement(description, settings)
        description.inputs = input_files(settings)
        description.has_every_item = assembly.graph(settings).has_every_item()
        run = Run(folder, execute, describe=counts_in_words)
        if plan.rebuild:
            stages = _follow_recipe(plan.rebuild, run, description, settings)
        report = _finish(run, description, plan, stages)
        delete_other_indexes(folder, run.inputs)
        return report


def export(plan: Plan) -> Report:
    """Select and export again from a finished build's tables. The inputs need not be there any more.

    A changed verifier runs again, unless the tables that it reads are of other code too.
    """
    with held(BuildFolder(plan.settings.folder)) as folder:
        description = folder.require_finished()
        *reused, verify, select = assembly.stages(plan.settings)
        run = Run(folder, describe=counts_in_words)
        run.reuse(reused, description.shards)
        obstacle = _obstacle_to_verifying(verify, plan.settings, description)
        if not obstacle:
            return _finish(run, description, plan, [verify, *prepared([select])], EXPORT_SETTINGS)
        notice = f"This export keeps the facts and their scores as they are. {obstacle}"
        warn(notice)
        run.reuse([verify], description.shards)
        report = _finish(run, description, plan, prepared([select]), EXPORT_SETTINGS)
        plan.notes.append(notice)
        return report


@contextmanager
def derived(
    name: str, settings: Settings, stages: Stages, execute: Executor = run_here
) -> Iterator[tuple[Run, BuildFolder]]:
    """Run further stages on a finished build's links. What the caller then writes aside joins the build's results."""
    with following(settings, stages, execute) as run:
        description = run.folder.require_finished()
        builds_own = {shard for shards in description.shards.values() for shard in shards}
        description.derived[name] = Derived(
            made_from=_linking_shards(settings, description),
            shards=[shard for shards in run.fingerprints.values() for shard in shards if shard not in builds_own],
        )
        with run.folder.replacing(description) as aside:
            yield run, aside


@contextmanager
def following(settings: Settings, stages: Stages, execute: Executor = run_here) -> Iterator[Run]:
    """Run further stages on a finished build's links and splits, and hold the folder while their tables are read."""
    prepared(stages)
    with held(BuildFolder(settings.folder)) as folder:
        description = folder.require_finished()
        run = Run(
            folder, execute, remembered_splits.gather(folder, settings, description.settings), describe=counts_in_words
        )
        run.reuse(assembly.reading(settings), description.shards)
        linking = assembly.linking(settings)
        if _changed(linking, description):
            stages = [*prepared(linking), *stages]
        else:
            run.reuse(linking, description.shards)
        run.run(stages)
        yield run


def prepared(stages: Stages) -> Stages:
    """Return the stages, having checked that their inputs, models and services are there."""
    for stage in stages:
        stage.prepare()
        for collaborator in stage.collaborators:
            collaborator.prepare()
    return stages


def upgrade(folder: BuildFolder) -> None:
    """Bring a finished build to today's format, and leave the folder free."""
    if folder.is_finished() and migrations.is_outdated(folder):
        with held(folder):
            pass


@contextmanager
def held(folder: BuildFolder, *, for_sample: bool = False) -> Iterator[BuildFolder]:
    """Claim a folder and bring it to today's format. What the machine refuses meanwhile becomes a message."""
    try:
        with folder.claimed(for_sample=for_sample):
            migrations.migrate(folder)
            yield folder
    except duckdb.OutOfMemoryException as error:
        raise BuildError("SQL ran out of memory or disk. Raise --memory or lower --workers, and run again.") from error
    except (OSError, duckdb.OperationalError, duckdb.FatalException) as error:
        raise BuildError(f"{error}. Finished shards are kept: run the command again once that is mended.") from error


def _follow_recipe(rebuild: Rebuild, run: Run, description: Description, settings: Settings) -> Stages:
    """Give a new folder the recipe's past, and return the stages anew, since the verifier may have been taught."""
    description.hashed_inputs = ingredients.hash_inputs(settings, description.hashed_inputs)
    rebuild.warn_of_other_inputs(msgspec.structs.replace(description, settings=settings.remembered()))
    if rebuild.is_new_folder:
        rebuild.restore_splits_and_judgements(run.folder)
        *up_to_alignment, _, _ = assembly.stages(settings)
        run.run(up_to_alignment)
        rebuild.restore_from_aligned_facts(run, settings)
    return prepared(assembly.stages(settings))


def _finish(run: Run, earlier: Description, plan: Plan, stages: Stages, reads: Collection[str] | None = None) -> Report:
    """Run the stages that are not done, and publish. An export `reads` only the files of some settings."""
    settings, folder = plan.settings, run.folder
    for note in plan.notes:
        console.print(note)
    run.given = remembered_splits.gather(folder, settings, earlier.settings)
    *finding, select = stages
    run.run(stage for stage in finding if stage.name not in run.done)
    run.given |= remembered_splits.unhash_keys(folder, settings, run)
    run.given |= remembered_splits.follow_renames(folder, settings, earlier, run)
    run.run([select])
    loss = where_facts_were_lost({name: counts.to_json() for name, counts in run.counts.items()})
    if loss and any(path.stat().st_size for path in folder.dataset.glob("train.json")):
        raise NoFacts(f"{loss}\nThe dataset and the settings in {folder.root} were left as they were.")

    # With the split assignments that it leaves, selection would choose the same again, so it is kept under that name.
    (selected,), (again,) = run.done[select.name], run.shards_of(select)
    run.done[select.name] = [folder.rename_shard(select.name, selected, again.fingerprint)]

    description = msgspec.structs.replace(
        earlier,
        is_sample=settings.is_sample,
        settings=settings.remembered(),
        code=earlier.code | {stage.name: stage.code() for stage in stages},
        shards=run.fingerprints,
        hashed_inputs=ingredients.hash_inputs(settings, earlier.hashed_inputs, reads),
        versions=earlier.versions | {stage.name: ingredients.versions_of(stage, settings) for stage in stages},
    )
    has_new_splits = bool(description.derived) and remembered_splits.has_moved_articles(folder, run.tables)
    with folder.replacing(description) as aside:
        report = publish(folder, aside, settings, recipe_of(description), run.tables, run.counts)
        if plan.rebuild:
            report.differences_from_recipe = plan.rebuild.explain(description, report)
            aside.report.write_bytes(report.to_bytes())
    for name, dataset in description.derived.items():
        if has_new_splits or dataset.made_from != _linking_shards(settings, description):
            what = "splits" if has_new_splits else "inputs"
            warn(f"{folder.root / name} and its table are of earlier {what}. `hyperred {name}` renews them.")
    if loss:
        raise NoFacts(
            f"{loss}\n`hyperred query` and report.html in {folder.root} show what was found.\n"
            + (f"`hyperred query {folder.root} missing` says what each row lacks.\n" if report.account else "")
            + f"Its tables are finished, so `hyperred nary {folder.root}` can look for facts that span sentences."
        )
    return report


def _obstacle_to_verifying(verify: Stage[Any], settings: Settings, earlier: Description) -> str | None:
    """Return why an export cannot score the facts again. It then goes on with the scores, provided they will do."""
    try:
        changed = outdated_stages(settings, earlier)
        if changed:
            raise Unavailable(
                f"The code of {', '.join(changed)} has changed since the facts were found. "
                f"`hyperred build --out {settings.folder}` finds them again."
            )
        prepared([verify])
    except Unavailable as reason:
        was = earlier.settings["verify"]
        if settings.verify not in (was, "none") and (was, settings.verify) != ("none", "quick"):
            raise
        return str(reason)
    return None


def outdated_stages(settings: Settings, description: Description) -> list[str]:
    """Name the stages before verification whose code has changed. While there are any, an export does not verify."""
    return _changed(assembly.stages(settings)[:-2], description)


def _changed(stages: Stages, description: Description) -> list[str]:
    return [stage.name for stage in stages if description.code.get(stage.name) != stage.code()]


def _linking_shards(settings: Settings, description: Description) -> list[str]:
    stages = (*assembly.reading(settings), *assembly.linking(settings))
    return [shard for stage in stages for shard in description.shards[stage.name]]
