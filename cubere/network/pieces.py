"""From words to a tokenizer's pieces, many words at a time."""

from itertools import chain, pairwise
from typing import Any

import numpy as np

from cubere.data import check_unicode
from cubere.network.batches import Integers

_MOST_KNOWN_WORDS = 500_000
"""They take about 70 MB."""

_WORDS_A_TEXT = 256
"""A fast tokenizer builds one object for each text, and shares the texts among its threads."""

_PIECE = np.dtype(np.int32)


class WordPieces:
    """Tokenises each word alone, and remembers the result. A word gets at least one piece, and at most `most`."""

    def __init__(self, tokenizer: Any, *, most: int) -> None:
        self._tokenizer, self._most = tokenizer, most
        self._known: dict[str, bytes] = {}
        """Each word's pieces, as the bytes of an array: these join faster than lists or arrays do."""

    def __call__(self, words: list[str]) -> tuple[Integers, Integers]:
        """Return the pieces of all the words, end to end, and how many each word has."""
        if len(self._known) > _MOST_KNOWN_WORDS:
            self._known = {}
        known = self._known
        new = list(set(words).difference(known))
        if new:
            known.update(zip(new, self._tokenise(new), strict=True))
        by_word = list(map(known.__getitem__, words))
        counts = np.fromiter(map(len, by_word), np.int64, len(words)) // _PIECE.itemsize
        return np.frombuffer(b"".join(by_word), _PIECE).astype(np.int64), counts

    def _tokenise(self, words: list[str]) -> list[bytes]:
        check_unicode("".join(words))
        spaced = [f" {word}" for word in words]  # byte-level tokenizers mark the start of a word by its space
        options = dict.fromkeys(
            ["add_special_tokens", "return_attention_mask", "return_token_type_ids", "verbose"], False
        )
        if self._tokenizer.is_fast:
            texts = [spaced[start : start + _WORDS_A_TEXT] for start in range(0, len(spaced), _WORDS_A_TEXT)]
            encoded = self._tokenizer(texts, is_split_into_words=True, **options)
            counts = np.concatenate(
                [
                    np.bincount(np.array(encoded.word_ids(number), int), minlength=len(text))
                    for number, text in enumerate(texts)
                ]
            )
        else:
            encoded = self._tokenizer(spaced, **options)
            counts = np.array(list(map(len, encoded.input_ids)))
        pieces = np.fromiter(chain.from_iterable(encoded.input_ids), _PIECE).tobytes()
        bounds = pairwise([0, *(counts.cumsum() * _PIECE.itemsize).tolist()])
        unknown, longest = _PIECE.type(self._tokenizer.unk_token_id or 0).tobytes(), self._most * _PIECE.itemsize
        return [pieces[start:end][:longest] or unknown for start, end in bounds]
