"""Hand a build's exported files to the trainer."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from cubere.catalogue import MODELS, PAPER_ENCODERS, choose_encoder
from cubere.console import warn
from cubere.errors import require_training_extra
from hyperred_build.dataset.carried_over import unused_path
from hyperred_build.dataset.publish import write_report
from hyperred_build.dataset.report import Report
from hyperred_build.engine.errors import BuildError, NoFacts
from hyperred_build.engine.folder import BuildFolder
from hyperred_build.pipeline.building import held
from hyperred_build.settings import Settings
from hyperred_build.settings.groups import Training


@contextmanager
def training_after(settings: Settings) -> Iterator[None]:
    """Train on the dataset that is made meanwhile, if the settings say so."""
    if settings.train:
        check_trainable(settings)
    yield
    if settings.train:
        train_on_build(settings)


def check_trainable(settings: Settings) -> None:
    """Fail now, rather than after hours of building."""
    require_training_extra()
    if settings.model not in MODELS:
        raise BuildError(f"There is no model '{settings.model}'. Choose from {', '.join(MODELS)}.")


def train_on_build(settings: Settings) -> None:
    """Train, and add the scores to the build's report.

    Each dataset and recipe has a folder of its own under `models/`, so that no run replaces another's model.
    `model` links to the latest.
    """
    from cubere.training import train

    folder = BuildFolder(settings.folder)
    folder.require_finished()
    with held(folder):
        report = Report.read(folder.report)
        if report is None:
            raise BuildError(f"{folder.report} is missing or damaged. `hyperred export` writes it again.")
        if loss := report.where_facts_were_lost():
            raise NoFacts(loss)
        recipe = settings.model_dump(include={"seed", *Training.model_fields}, exclude={"train"})
        location = _location(recipe, [split.sha256 for split in report.splits.values()])
        report.training = {"folder": location, **train(folder.dataset, folder.root / location, **recipe)}
        report.model_is_stale, report.stale_training = False, None
        if folder.model.exists() and not folder.model.is_symlink():
            kept = folder.model.rename(unused_path(folder.root / "models" / "earlier"))
            warn(f"What was in {folder.model} is now in {kept}.")
        link = folder.scratch_path()
        link.symlink_to(location, target_is_directory=True)
        link.replace(folder.model)
        write_report(folder, report)


def _location(recipe: dict[str, Any], digests: list[str]) -> str:
    """Return the folder of the run with this recipe on the splits with these digests.

    The paper's encoder counts as none, as in folders from when it was the default, so that their runs resume.
    """
    model, given = recipe["model"], recipe["encoder"]
    encoder = choose_encoder(model, given)
    is_the_papers = encoder == PAPER_ENCODERS[model] and encoder != given
    run = repr((sorted((recipe | {"encoder": None if is_the_papers else encoder}).items()), digests))
    return f"models/{model}-{hashlib.sha256(run.encode()).hexdigest()[:8]}"
