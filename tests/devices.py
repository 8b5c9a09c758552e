"""A device for tests that need a CPU's arithmetic, also on a machine with a GPU."""

from types import SimpleNamespace

import torch

ONE_CPU = SimpleNamespace(device=torch.device("cpu"), process_index=0, num_processes=1)
"""All that a trainer asks of an accelerator. Real ones share one device for the whole process."""
