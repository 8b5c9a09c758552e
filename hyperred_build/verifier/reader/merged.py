"""The base model with the adapter merged in, which is made once and then kept in the user's cache."""

import hashlib
import shutil
import tempfile
from functools import cache
from pathlib import Path

import numpy as np

from cubere.console import console
from cubere.storage.files import contents_hash, flush_to_disk
from hyperred_build.engine.errors import Unavailable
from hyperred_build.verifier.reader.base import find_base

ADAPTER = Path(__file__).with_name("adapter.safetensors")
"""All that this project fitted: the adapter and the last layer. `python -m benchmarks.verifier reader` writes it."""

ENCODER, PROBE, EMBEDDINGS, TOKENIZER = "encoder.onnx", "probe.onnx", "embeddings.npy", "tokenizer.json"

_SOURCES = [Path(__file__).with_name(f"{module}.py") for module in ("base", "graph", "merged")]


@cache
def model_id() -> str:
    """Return a hash of all that decides the merged model."""
    return hashlib.sha256("".join(map(contents_hash, [ADAPTER, *_SOURCES])).encode()).hexdigest()[:16]


def merged_model(base: Path | None) -> Path:
    """Return the folder of the merged model. Only if the cache lacks it is the base model needed."""
    from huggingface_hub.constants import HF_ASSETS_CACHE

    folder = Path(HF_ASSETS_CACHE, "hyperred", "reader", model_id())
    if not folder.is_dir():
        console.print(f"Preparing the verifier's model, once, in {folder}")
        base = find_base(base)
        try:
            _merge(base, folder)
        except OSError as error:
            raise Unavailable(
                f"The verifier's model cannot be kept in {folder}: {error.strerror}. "
                "Set HF_HOME to a folder with 500 MB free, or pass --verify quick."
            ) from None
    return folder


def _merge(base: Path, folder: Path) -> None:
    from safetensors.numpy import load_file

    from hyperred_build.verifier.reader.graph import encoder_graph, probe_graph

    weights = load_file(base / "model.safetensors")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        written = Path(scratch, "model")
        written.mkdir()
        (written / ENCODER).write_bytes(encoder_graph(weights, load_file(ADAPTER)).SerializeToString())
        (written / PROBE).write_bytes(probe_graph().SerializeToString())
        np.save(written / EMBEDDINGS, weights["deberta.embeddings.word_embeddings.weight"].astype(np.float16))
        shutil.copyfile(base / TOKENIZER, written / TOKENIZER)
        for file in written.iterdir():
            flush_to_disk(file)
        try:
            written.rename(folder)
        except OSError:
            if not folder.is_dir():  # or else another process was quicker
                raise
