"""The pretrained model that the adapter was fitted to: what it is, and how it is found and checked.

It is `cross-encoder/nli-deberta-v3-xsmall` of the Sentence Transformers project (Apache-2.0): Microsoft's
DeBERTaV3-xsmall (He et al., 2021), trained on SNLI and MultiNLI.
"""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from cubere.storage.files import contents_hash
from hyperred_build.engine.errors import Unavailable

NAME = "cross-encoder/nli-deberta-v3-xsmall"
REVISION = "a150876415327c80daeff35ca6f68f5ed8cf5c24"
HASHES = {
    "model.safetensors": "4e4fc4977f8d29d2a164255c8f69b9d6c158deeb309bb5e70445b94666ccd9e9",
    "tokenizer.json": "5124ef2ead1a10a717703bc436de7f353da76d6340e4587719b42b1693707964",
}
HEAD_SIZE = 64
EPSILON = 1e-7
_BUCKETS, _FARTHEST = 256, 511

_WAYS_OUT = (
    f"Either name a folder that has {' and '.join(HASHES)} of {NAME} with --reader-base, "
    "or pass --verify quick, which needs no download but is only fit for Wikipedia."
)


def find_base(folder: Path | None) -> Path:
    """Return the folder that the user named, or else the Hub's copy, with the very files that the adapter needs."""
    folder = folder or _download()
    for name, expected in HASHES.items():
        if not (folder / name).is_file():
            raise Unavailable(f"The verifier's base model is not in {folder}: there is no {name}. {_WAYS_OUT}")
        if contents_hash(folder / name) != expected:
            raise Unavailable(f"{folder / name} is damaged or of another model: its SHA-256 differs. {_WAYS_OUT}")
    return folder


def position_rows(distances: NDArray[np.int64]) -> NDArray[np.int64]:
    """Return the row of the relative positions' table for each distance from a key to a query. Far ones share rows."""
    exact = _BUCKETS // 2
    far = np.maximum(np.abs(distances), exact)
    logarithmic = exact + np.ceil(np.log(far / exact) / np.log(_FARTHEST / exact) * (exact - 1)).astype(np.int64)
    return _BUCKETS + np.where(far > exact, np.sign(distances) * logarithmic, distances)


def _download() -> Path:
    from huggingface_hub import hf_hub_download

    try:
        files = [hf_hub_download(NAME, name, revision=REVISION) for name in HASHES]
    except Exception as error:  # the Hub's client lets through those of its HTTP library and of the disk
        cause = str(error).strip().partition("\n")[0]
        raise Unavailable(f"The verifier's base model could not be downloaded ({cause}). {_WAYS_OUT}") from error
    return Path(files[0]).parent
