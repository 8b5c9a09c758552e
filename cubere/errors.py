"""Failures that the user can mend. Needs no torch."""

from importlib.util import find_spec

_TRAINING_EXTRA = ("accelerate", "safetensors", "tensorboard", "torch", "transformers")
_LARGEST_COUNT = 1_000_000
_LARGEST_RATE = 1e30  # a step must fit a 32-bit float


class UserError(Exception):
    """A fault in the input, the settings or the installation. Its message is shown without a traceback.

    Every error that this project raises on purpose is one of these.
    """


class CubeREError(UserError):
    """Training, prediction or scoring cannot go on."""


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


def check_numbers(**options: float | None) -> None:
    """Refuse a count or a rate that no run could use. None stands for a default."""
    for name, value in options.items():
        most = _LARGEST_COUNT if isinstance(value, int) else _LARGEST_RATE
        if value is not None and not 0 < value <= most:
            raise CubeREError(f"{name.replace('_', ' ')} must be more than 0 and at most {most:,}")


def check_seed(seed: int) -> None:
    if not -(2**63) <= seed < 2**64:
        raise CubeREError("the seed must fit in 64 bits")
