"""Which articles and passages are trained on, which are tuned on, and which are only reported on."""

import hashlib
from typing import Literal

Split = Literal["train", "tune", "held out"]


def number_of(name: str) -> int:
    return int(hashlib.md5(name.encode()).hexdigest(), 16)


def split_of_article(title: str) -> Split:
    """A fifth of the articles are held out, and a tenth are for tuning."""
    number = number_of(title)
    return "held out" if number % 5 == 0 else "tune" if number % 10 == 1 else "train"


def split_of_passage(passage_id: str) -> Split:
    """A third of the passages that are not Wikipedia's are held out, and a ninth are for tuning."""
    number = number_of(passage_id)
    return "held out" if number % 3 == 0 else "tune" if number % 9 == 1 else "train"


def split_of_written(sentence: str) -> Split:
    return "tune" if number_of(sentence) % 12 == 0 else "train"
