"""Training and prediction on one GPU: python -m benchmarks.cubere_gpu DEV_FILE

A BERT-base with random weights is trained on the sentences until it has largely learnt them by heart, so that
prediction has real facts to decode. Times are wall-clock, and include all work on the host. The yardsticks are of the
same run: CubeRE as the paper writes it for training, and the encoder alone for prediction. It needs no network.
"""

import sys
from argparse import ArgumentParser
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path
from random import Random
from statistics import fmean, median
from tempfile import TemporaryDirectory
from time import perf_counter

import torch
from accelerate import Accelerator

from benchmarks import cubere_literal as literal
from benchmarks.cubere_stand_ins import write_random_bert
from cubere.data import Sentence, read_sentences
from cubere.extractor import Extractor
from cubere.network.batches import to_device
from cubere.network.encoder import WordEncoder
from cubere.network.precision import mixed_precision
from cubere.recipe import Recipe
from cubere.training.trainer import Trainer

REPEATS = 5
COPIES = 10
TRAINING_TARGETS = {"cubere": 7.0, "span": 5.7}
"""Times the literal model. On an H100, where the authors' code trains on 529 sentences a second: 3,800 and 3,000."""
PREDICTION_TARGET = 0.5
"""Of the encoder alone. On an H100, where that reads 49,000 sentences a second: 25,000."""


def literal_training(encoder: Path, sentences: Sequence[Sentence]) -> float:
    """Return the sentences a second of the literal model, in float32 with a plain AdamW."""
    model = Extractor.named("cubere").untrained(WordEncoder(encoder), sentences, dropout=Recipe.dropout)
    model.to(model.best_device()).train()
    optimizer, windows = torch.optim.AdamW(model.parameters()), model.encoder.windows(sentences)
    Random(0).shuffle(windows)
    batches = [windows[start : start + Recipe.batch_size] for start in range(0, len(windows), Recipe.batch_size)]

    def epoch() -> None:
        for batch in batches:
            optimizer.zero_grad()
            literal.loss(model, batch).backward()
            optimizer.step()

    return len(sentences) / _seconds(epoch, repeats=2)


def training(name: str, encoder: Path, sentences: Sequence[Sentence], epochs: int) -> tuple[Extractor, float]:
    """Return a trained model, and the sentences a second of its median epoch."""
    kind = Extractor.named(name)
    recipe = kind.adapt(Recipe(epochs=epochs, encoder_rate=2e-4, head_rate=1e-3))
    model = kind.untrained(WordEncoder(encoder), sentences, dropout=recipe.dropout)
    trainer = Trainer(model, model.encoder.windows(sentences), recipe, seed=0, accelerator=Accelerator())
    marks = [_now()] + [_now() for _ in trainer.run() if trainer.step % trainer.steps_per_epoch == 0]
    first, *later = (end - start for start, end in pairwise(marks))
    print(f"{name}: first epoch, with graph capture, {first:.1f} s; peak {trainer.peak_bytes() / 2**30:.1f} GiB")
    return trainer.kept, len(sentences) / median(later)


@torch.no_grad()
def prediction(model: Extractor, sentences: Sequence[Sentence]) -> tuple[float, float]:
    """Return the sentences a second from words to facts, and those of the encoder alone on batches that are ready."""
    fact = model.evaluate(sentences)["fact"]
    print(f"{model.name}: {fact['predicted']:,} facts where the gold has {fact['gold']:,} (F1 {fact['f1']:.2f})")
    many = list(sentences) * COPIES
    whole = _seconds(lambda: model.extract([sentence.tokens for sentence in many]))
    batches = [to_device(group.inputs(), model.device) for group in model.groups(model.encoder.windows(many))]

    def encode() -> None:
        for batch in batches:
            model.encoder(batch)

    with mixed_precision(model.device, model.precision):
        return len(many) / whole, len(many) / _seconds(encode)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("sentences", type=Path, help="HyperRED's dev.json")
    parser.add_argument("--epochs", type=int, default=80)
    arguments = parser.parse_args()
    sentences, missed = read_sentences(arguments.sentences), False
    device = torch.cuda.get_device_name() if torch.cuda.is_available() else "No GPU, so the targets do not apply"
    print(f"{device}; torch {torch.__version__}")
    with TemporaryDirectory() as folder:
        encoder = write_random_bert(Path(folder), sentences)
        pieces = fmean(len(window.pieces) for window in WordEncoder(encoder).windows(sentences))
        yardstick = literal_training(encoder, sentences)
        print(f"{len(sentences):,} sentences of {pieces:.1f} pieces; the literal model trains on {yardstick:,.0f}/s")
        for name, target in TRAINING_TARGETS.items():
            model, trained = training(name, encoder, sentences, arguments.epochs)
            missed |= _report(f"{name} trains on", trained, yardstick, target)
            model.save_pretrained(Path(folder) / name)  # only a loaded model rounds its weights
            predicted, encoded = prediction(Extractor.from_pretrained(Path(folder) / name), sentences)
            missed |= _report(f"{name} predicts", predicted, encoded, PREDICTION_TARGET)
    sys.exit(missed and torch.cuda.is_available())


def _report(what: str, rate: float, yardstick: float, target: float) -> bool:
    """Print a rate against its yardstick, and return whether it missed its target."""
    print(f"{what} {rate:,.0f} sentences a second: {rate / yardstick:.2f} times its yardstick (target {target})")
    return rate < target * yardstick


def _seconds(work: Callable[[], object], repeats: int = REPEATS) -> float:
    """Return the median time of some work, after a run that warms it up."""
    marks = []
    for _ in range(1 + repeats):
        work()
        marks.append(_now())
    return median(end - start for start, end in pairwise(marks))


def _now() -> float:
    if torch.cuda.is_available():
        torch.cuda.synchronize()
    return perf_counter()


if __name__ == "__main__":
    main()
