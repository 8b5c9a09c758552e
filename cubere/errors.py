"""Failures that the user can mend. Needs no torch."""

from importlib.util import find_spec

_TRAINING_EXTRA = ("accelerate", "safetensors", "tensorboard", "torch", "transformers")


class CubeREError(Exception):
    """A fault in the input, the settings or the installation. Its message is shown without a traceback."""


def require_training_extra() -> None:
    """Say how to install the training extra if it is missing, without spending seconds on importing it."""
    if missing := [name for name in _TRAINING_EXTRA if find_spec(name) is None]:
        raise CubeREError(
            f"training and prediction need {', '.join(missing)}. "
            "Install the training extra: run pip install '.[train]' in the hyperred checkout"
        )


def first_line(error: Exception) -> str:
    """Return the gist of a library's error, to quote in one of ours."""
    return str(error).strip().partition("\n")[0]
