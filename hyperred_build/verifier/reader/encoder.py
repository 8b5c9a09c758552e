"""Running the merged model on claims."""

import hashlib
import os
from collections.abc import Sequence
from functools import cache
from multiprocessing.pool import ThreadPool
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from cubere.storage.files import contents_hash
from hyperred_build.engine.errors import BuildError
from hyperred_build.engine.replies import Replies
from hyperred_build.verifier.reader.claims import Claim
from hyperred_build.verifier.reader.merged import EMBEDDINGS, ENCODER, PROBE, merged_model
from hyperred_build.verifier.reader.pieces import load_tokenizer, pieces_of

Encoding = NDArray[np.float16]
"""What the model made of a claim, before its last layer. Keeping this lets a taught layer score without reading."""

_SERVICE = "reader"


class Encoder:
    def __init__(self, folder: Path) -> None:
        # ONNX Runtime reports to Microsoft unless this is set before it loads.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        # An x86 CPU without VNNI lets int8 products overflow. The remedy takes half again as long on any CPU.
        probe = onnxruntime.InferenceSession(folder / PROBE, options, ["CPUExecutionProvider"])
        (means,) = probe.run(None, {"rows": np.ones((64, 64), np.float32)})
        if not np.allclose(means, 1):
            options.add_session_config_entry("session.x64quantprecision", "1")
        self._session = onnxruntime.InferenceSession(folder / ENCODER, options, ["CPUExecutionProvider"])
        self._embeddings = np.load(folder / EMBEDDINGS, mmap_mode="r")
        self._hash = contents_hash(folder / ENCODER)
        self._tokenizer = load_tokenizer(folder)

    def encode(self, claims: Sequence[Claim], replies: Replies | None = None, threads: int = 1) -> list[Encoding]:
        """Return each claim's encoding. One that `replies` has is not read again, and the others are added to it."""
        pieces = [tuple(pieces_of(claim, self._tokenizer)) for claim in claims]
        known: dict[tuple[int, ...], Encoding] = {}
        for ids in pieces:
            kept = replies and replies.recall(_SERVICE, self._key(ids), bytes)
            if kept:
                known[ids] = np.frombuffer(kept, np.float16)
        unread = [ids for ids in dict.fromkeys(pieces) if ids not in known]
        with ThreadPool(max(1, min(threads, len(unread)))) as pool:
            for ids, encoding in zip(unread, pool.imap(self._read, unread), strict=True):
                known[ids] = encoding
                if replies:
                    replies.keep(_SERVICE, self._key(ids), encoding.tobytes())
        return [known[ids] for ids in pieces]

    def _key(self, ids: Sequence[int]) -> str:
        return hashlib.sha256(repr((self._hash, ids)).encode()).hexdigest()[:32]

    def _read(self, ids: Sequence[int]) -> Encoding:
        (pooled,) = self._session.run(None, {"embeddings": self._embeddings[list(ids)].astype(np.float32)})
        return np.asarray(pooled[0], np.float16)


@cache
def load_encoder(base: Path | None) -> Encoder:
    folder = merged_model(base)
    try:
        return Encoder(folder)
    except Exception as error:  # none of the three libraries has an error class of its own to catch
        raise BuildError(f"The verifier's model cannot be loaded: {error}. Delete {folder} to make it again.") from None
