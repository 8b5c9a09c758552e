"""A claim as the ids of the base model's word pieces."""

from pathlib import Path

from tokenizers import Tokenizer

from hyperred_build.verifier.reader.claims import Claim, hypothesis, premise

MOST_PIECES = 256

_REACHES = (30, 12, 4, 0)
"""Tokens to keep on each side of a term. A smaller reach is tried only if the claim does not fit."""


def load_tokenizer(base: Path) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(base / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(MOST_PIECES)
    tokenizer.encode_special_tokens = True  # "[SEP]" in a user's text stays text
    return tokenizer


def pieces_of(claim: Claim, tokenizer: Tokenizer) -> list[int]:
    """Return the ids of the premise and the hypothesis. A long sentence loses what is far from the terms."""
    for reach in _REACHES:
        ids: list[int] = tokenizer.encode(premise(claim, reach), hypothesis(claim)).ids
        if len(ids) < MOST_PIECES:
            break
    return ids
