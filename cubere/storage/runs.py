"""A model's folder: the training run that it holds, and how another takes its place. Needs no torch."""

import json
import shutil
from pathlib import Path
from typing import Any

from cubere.console import IS_FIRST_PROCESS, console
from cubere.data import check_unicode
from cubere.errors import CubeREError
from cubere.storage.files import write_json
from cubere.storage.swap import finish_swap, newest, swap_in

FORMAT_VERSION = 1
DESCRIPTION, WEIGHTS, ENCODER = "cubere.json", "model.safetensors", "encoder"
RUN, STATE, LOGS, SCORES, MEASURES = "run.json", "resume.safetensors", "logs", "scores.json", "measures.json"
REPLACEMENT = ".replacement"
"""Where a run that overwrites another works until it is finished."""


class TrainingRun:
    """Some data and settings, and the folder that their model goes to. Nothing there changes before `start`."""

    def __init__(self, out: Path, settings: dict[str, Any], *, overwrite: bool) -> None:
        """Raise if `out` holds anything that may not be replaced."""
        self._out, self._settings = out, {"format_version": FORMAT_VERSION, **settings}
        check_unicode(str(out.resolve()), "the name of the model's folder")
        is_empty = not out.exists() or (out.is_dir() and not any(out.glob("[!.]*")))
        changed = [] if is_empty else self._differences(current(out, RUN))
        if changed and not overwrite:
            raise CubeREError(
                f"{out} holds a run that differs in {', '.join(changed)}: choose another folder, or pass --overwrite"
            )
        self.folder = out / REPLACEMENT if changed else out
        """Where the run writes."""
        self._has_begun = (self.folder / RUN).exists() and not self._differences(self.folder / RUN)
        self.is_finished = not changed and current(out, SCORES).exists()
        self.can_resume = self._has_begun and (self.folder / STATE).exists()

    def report_finished(self) -> Any:
        """Say that there is nothing left to do, and return the results."""
        console.print(f"{self._out} already holds this run, finished")
        if IS_FIRST_PROCESS:
            self._settle()
        return self.results()

    def start(self) -> None:
        """Claim the folder, unless this run already has."""
        self._settle()
        if not self._has_begun:
            _remove(self._out / REPLACEMENT)
            write_json(self.folder / RUN, {"cubere": self._settings})

    def finish(self, results: object) -> None:
        """Write the scores. From that moment this run's model is the folder's."""
        write_json(self.folder / SCORES, results)
        (self.folder / STATE).unlink(missing_ok=True)
        self._settle()

    def results(self) -> Any:
        """Return what `finish` was given."""
        return json.loads(current(self._out, SCORES).read_bytes())

    def _settle(self) -> None:
        """Move a finished replacement into place. A kill may stop this anywhere, since readers go by `current`."""
        new, out = self._out / REPLACEMENT, self._out
        finish_swap(out)
        if not (new / SCORES).exists():
            return
        if (new / RUN).exists():  # so nothing has moved yet
            for name in (SCORES, MEASURES, STATE, LOGS, DESCRIPTION, WEIGHTS, ENCODER):
                _remove(out / name)
        _remove(new / STATE)
        swap_in(new, out)

    def _differences(self, path: Path) -> list[str]:
        try:
            earlier = dict(json.loads(path.read_bytes())["cubere"])
        except (OSError, ValueError, LookupError, TypeError, RecursionError):
            problem = "holds something other than a training run: choose a new or empty folder"
            raise CubeREError(f"{path.parent} {problem}") from None
        return [name.replace("_", " ") for name, value in self._settings.items() if value != earlier.get(name)]


def current(folder: Path, name: str) -> Path:
    """Return where an entry of a model's folder is, though a finished replacement be only partly moved."""
    new = folder / REPLACEMENT
    return new / name if (new / SCORES).exists() and (new / name).exists() else newest(folder / name)


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    path.unlink(missing_ok=True)
