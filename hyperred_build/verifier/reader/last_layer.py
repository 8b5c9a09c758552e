"""The reader's last layer, which turns a claim's encoding into a score and a reason.

It gives the probability that the triplet is stated, and that the qualifier then is. The score is their product.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hyperred_build.verifier.facts import Assessment, Reason
from hyperred_build.verifier.reader.claims import Claim
from hyperred_build.verifier.reader.encoder import Encoding
from hyperred_build.verifier.reader.merged import ADAPTER

Verdict = Literal["correct", "invalid triplet", "invalid qualifier", "invalid"]
"""The labels of the paper's annotators, and one for a wrong fact of which it is not known which part is wrong."""

PENALTY = 30.0
"""How firmly teaching holds on to the shipped weights."""


class Example(NamedTuple):
    claim: Claim
    verdict: Verdict

    @property
    def bears_on(self) -> tuple[bool, bool]:
        """Whether the verdict says anything of the triplet, and of the qualifier."""
        return self.verdict != "invalid qualifier", self.verdict != "invalid triplet" and not self.claim.is_plain


@dataclass(frozen=True)
class LastLayer:
    weights: NDArray[np.float64]  # a row for the triplet and one for the qualifier, each ending in its bias

    def assess(self, encoding: Encoding, *, is_plain: bool = False) -> Assessment:
        odds = (self.weights * np.append(encoding, 1.0)).sum(axis=1)
        triplet, qualifier = ((1 + np.tanh(odds / 2)) / 2).tolist()
        if is_plain:
            return Assessment(round(triplet, 4), Reason.NO_TRIPLET)
        # The qualifier is the fault only if the triplet holds and it does not.
        reason = Reason.NO_QUALIFIER if triplet * (1 - qualifier) > 1 - triplet else Reason.NO_TRIPLET
        return Assessment(round(triplet * qualifier, 4), reason)

    def taught(self, encodings: Sequence[Encoding], examples: Sequence[Example]) -> "LastLayer":
        """Return the layer that these verdicts make likeliest, under a Gaussian prior around this one."""
        from scipy import sparse

        from hyperred_build.verifier.fitting import likeliest_weights

        rows = [sparse.block_diag([np.append(encoding, 1.0)[None]] * 2) for encoding in encodings]
        found = likeliest_weights(
            sparse.csr_array(sparse.vstack(rows)),
            stated=np.array([example.verdict == "correct" for example in examples]),
            counted=np.array([example.bears_on for example in examples]),
            centre=self.weights.ravel(),
            penalty=PENALTY,
        )
        return LastLayer(found.reshape(self.weights.shape))


@cache
def shipped_layer() -> LastLayer:
    from safetensors.numpy import load_file

    return LastLayer(load_file(ADAPTER)["last_layer"].astype(np.float64))
