"""The span model's prediction speed against CubeRE's: python -m benchmarks.cubere_span CUBERE_DIR SPAN_DIR DEV_FILE

Both are trained models with the same encoder. They take turns on one thread, so that they meet the same load.
"""

import sys
from argparse import ArgumentParser
from pathlib import Path
from time import process_time

import torch

from cubere.data import read_sentences
from cubere.extractor import Extractor

SENTENCES_A_TURN = 100


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("cubere", type=Path)
    parser.add_argument("span", type=Path)
    parser.add_argument("sentences", type=Path, help="HyperRED's dev.json")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    tokens = [sentence.tokens for sentence in read_sentences(arguments.sentences)]
    models = {name: Extractor.from_pretrained(getattr(arguments, name), "cpu") for name in ("cubere", "span")}
    seconds = dict.fromkeys(models, 0.0)
    for model in models.values():
        model.extract(tokens[:10])
    for first in range(0, len(tokens), SENTENCES_A_TURN):
        for name, model in models.items():
            start = process_time()
            model.extract(tokens[first : first + SENTENCES_A_TURN])
            seconds[name] += process_time() - start
    for name in models:
        print(f"{name:8} {len(tokens) / seconds[name]:.1f} sentences a CPU second")
    print(f"span is {seconds['cubere'] / seconds['span']:.2f} times as fast (target 1)")
    sys.exit(seconds["span"] > seconds["cubere"])


if __name__ == "__main__":
    main()
