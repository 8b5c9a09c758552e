"""The loop that every model is trained in: it logs, keeps the best checkpoint, and can be stopped and resumed."""

import math
import time
from dataclasses import asdict
from datetime import timedelta
from pathlib import Path
from typing import Any, TypedDict

import torch
from accelerate import Accelerator, InitProcessGroupKwargs

from cubere.console import console, track
from cubere.errors import CubeREError
from cubere.storage.runs import LOGS, STATE, TrainingRun
from cubere.trainable import Trainable
from cubere.training.board import Board
from cubere.training.trainer import Trainer

_LONGEST_WAIT = timedelta(days=1)  # of the other processes, while the first scores
_SECONDS_BETWEEN_SAVES = 60.0
_STEPS_BETWEEN_LOGS = 50
_MOST_EVALUATIONS = 30


class Fitted(TypedDict):
    """How a model was trained."""

    model: str
    best_epoch: int
    recipe: dict[str, Any]
    training_seconds: float
    peak_bytes: int


def choose_accelerator(kind: type[Trainable]) -> Accelerator:
    waiting = InitProcessGroupKwargs(timeout=_LONGEST_WAIT)
    return Accelerator(cpu=kind.best_device(training=True).type == "cpu", kwargs_handlers=[waiting])


def fit(run: TrainingRun, trainer: Trainer, dev: Any, test: Any, *, keep_last: bool = False, **described: Any) -> Any:
    """Take a run's remaining steps, and return the kept checkpoint's scores with all that describes it."""
    accelerator = trainer.accelerator
    console.print(f"Recipe: {trainer.recipe}")
    if run.can_resume:
        trainer.load(run.folder / STATE)
        console.print(f"Resuming after step {trainer.step:,} of {trainer.steps:,}")
    accelerator.wait_for_everyone()  # all have looked at the folder before it changes
    if accelerator.is_main_process:
        run.start()
        _take_steps(trainer, dev, run.folder, keep_last=keep_last)
        kept = trainer.model.from_pretrained(run.folder, accelerator.device)
        scores = {name: kept.evaluate(split) if split else None for name, split in (("dev", dev), ("test", test))}
        fitted = Fitted(
            model=kept.name,
            best_epoch=trainer.notes.best_epoch,
            recipe=asdict(trainer.recipe),
            training_seconds=trainer.notes.seconds,
            peak_bytes=trainer.notes.peak_bytes,
        )
        run.finish({**scores, **described, **fitted, **kept.remarks()})
    else:
        for _ in trainer.run():
            pass
    accelerator.wait_for_everyone()
    accelerator.end_training()
    return run.results()


def _take_steps(trainer: Trainer, dev: Any, out: Path, *, keep_last: bool) -> None:
    notes, measure = trainer.notes, trainer.model.measure
    steps_between_evaluations = trainer.steps_per_epoch * math.ceil(trainer.recipe.epochs / _MOST_EVALUATIONS)
    losses, saved_at, started_at = [], time.monotonic(), time.monotonic() - notes.seconds
    board = Board(out / LOGS, trainer.step + 1)
    for loss in track(trainer.run(), "Training", total=trainer.steps, completed=trainer.step):
        losses.append(loss)
        evaluating = trainer.step % steps_between_evaluations == 0 or trainer.step == trainer.steps
        if evaluating or trainer.step % _STEPS_BETWEEN_LOGS == 0:
            mean_loss, losses = torch.stack(losses).mean().item(), []
            if not math.isfinite(mean_loss):
                raise CubeREError(f"the loss is {mean_loss} at step {trainer.step}: lower the learning rates")
            board.add("train/loss", mean_loss, trainer.step)
            notes.peak_bytes = max(notes.peak_bytes, trainer.peak_bytes())
        notes.seconds = time.monotonic() - started_at
        if evaluating:
            epoch = trainer.step // trainer.steps_per_epoch
            score = trainer.kept.tune(dev)
            progress = f"Epoch {epoch}/{trainer.recipe.epochs}: loss {mean_loss:.4f}"
            if dev:
                board.add(f"dev/{measure.lower()}", score, trainer.step)
                progress += f", dev {measure} {score:.3f}"
            console.print(progress)
            if score >= notes.best_score or keep_last:
                notes.best_score, notes.best_epoch = score, epoch
                trainer.kept.save_pretrained(out)
        if time.monotonic() - saved_at >= _SECONDS_BETWEEN_SAVES:
            trainer.save(out / STATE)
            saved_at = time.monotonic()
