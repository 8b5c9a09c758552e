"""Choosing a device, and saying so when it is not the one that the user expects, or is full."""

import logging
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import torch

from cubere.errors import CubeREError, first_line

_NVIDIA_DRIVER = Path("/dev/nvidiactl")
_OUT_OF_MEMORY = re.compile("out of memory|can't allocate memory|ALLOC_FAILED")

logger = logging.getLogger(__name__)


def choose_device(*, training: bool = False) -> torch.device:
    """Return a GPU if torch can use one. Warn if it cannot use one that is there, or if training has none."""
    device = torch.accelerator.current_accelerator(check_available=True)
    if device and (device.type != "cuda" or _has_kernels()):
        return device
    if os.environ.get("CUDA_VISIBLE_DEVICES") not in ("", "-1"):
        if device or _NVIDIA_DRIVER.exists():
            logger.warning(
                "WARNING: running on the CPU. torch %s cannot use this machine's GPU: install a build of torch"
                " that suits the card and its driver (see Devices in docs/training.md)",
                torch.__version__,
            )
        elif training:
            logger.warning("WARNING: no GPU was found, so training runs on the CPU, which is many times slower")
    return torch.device("cpu")


@contextmanager
def reporting_memory(advice: str = "free some, or use another device") -> Iterator[None]:
    """Turn a lack of memory, on a GPU or the host, into a message."""
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        if isinstance(error, RuntimeError) and not _OUT_OF_MEMORY.search(str(error)):
            raise
        raise CubeREError(f"out of memory: {advice} ({first_line(error) or 'on the host':.200})") from None


def _has_kernels() -> bool:
    """Tell whether torch was compiled for this card. It calls one available even if it is older than all of those."""
    major, minor = torch.cuda.get_device_capability()
    compiled = re.findall(r"sm_(\d+)", " ".join(torch.cuda.get_arch_list()))
    return 10 * major + minor >= min(map(int, compiled), default=0)
