"""The `cubere convert` command."""

import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path

from cubere.conversion.chat import chat
from cubere.conversion.formats import docred, rebel, stare
from cubere.data import JSON_LINES
from cubere.errors import CubeREError
from cubere.storage.files import check_output, replacing
from cubere.storage.provenance import provenance_of, read_written, require_provenance
from cubere.storage.splits import split_files

_FORMATS = {"docred": docred, "rebel": rebel, "stare": stare}
_SHOTS = 3


def add_arguments(parser: ArgumentParser) -> None:
    parser.set_defaults(command=_convert)
    parser.add_argument("split", type=Path, help="HyperRED JSON Lines, such as a build's dataset/test.json")
    parser.add_argument("--to", choices=("chat", *_FORMATS), type=str.lower, required=True, help="the format")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="where it goes")
    parser.add_argument("--provenance", type=Path, metavar="FILE", help="the split's; default: the file beside it")
    group = parser.add_argument_group("chat")
    group.add_argument("--shots", type=int, metavar="N", help=f"examples before each sentence; default: {_SHOTS}")
    group.add_argument("--examples", type=Path, metavar="FILE", help="to draw from; default: the train split beside it")
    group.add_argument("--seed", type=int, default=0, metavar="N", help="of the draw; default: %(default)s")


def _convert(arguments: Namespace) -> None:
    split, out = arguments.split, arguments.out
    if split.is_dir():
        raise CubeREError(f"{split} is a folder: give one split's file, such as a build's dataset/test.json")
    sentences = read_written(split, arguments.provenance)
    if not sentences:
        raise CubeREError(f"{split} has no sentences")
    # DocRED's files have the names of ours, so the other splits are easily written over.
    splits = [split, *split_files(split.parent, JSON_LINES).values()]
    if arguments.examples:
        splits.append(arguments.examples)
    check_output(out, arguments.provenance, *splits, *map(provenance_of, splits))
    dropped = Counter[str]()
    if arguments.to == "chat":
        shots, examples = _choose_examples(arguments)
        pieces = chat(sentences, read_written(examples) if examples else [], shots=shots, seed=arguments.seed)
    elif arguments.shots is not None or arguments.examples:
        raise CubeREError("--shots and --examples go with --to chat")
    else:
        pieces = _FORMATS[arguments.to](sentences, dropped)
    if arguments.to == "stare":
        require_provenance(sentences, split, "--to stare")
    with replacing(out) as partial, partial.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(pieces)

    print(f"Sentences read: {len(sentences):,}. Written to {out}", file=sys.stderr)
    guessed = sum(not sentence.source for sentence in sentences)
    if guessed:
        print(f"Sentences without provenance, whose spaces were guessed: {guessed:,}", file=sys.stderr)
    for reason, count in dropped.items():
        if count:
            print(f"Left out, {reason}: {count:,}", file=sys.stderr)


def _choose_examples(arguments: Namespace) -> tuple[int, Path | None]:
    """Return how many examples to show, and their file: train's, since a held-out split's would give answers away."""
    examples = arguments.examples or split_files(arguments.split.parent, JSON_LINES).get("train")
    shots = _SHOTS if arguments.shots is None else arguments.shots
    if shots < 0:
        raise CubeREError("--shots must be 0 or more")
    if shots and not examples:
        problem = f"there is no train split beside {arguments.split} to draw examples from: name one with --examples"
        if arguments.shots:
            raise CubeREError(problem)
        print(f"No examples are shown, as {problem}", file=sys.stderr)
    return shots, examples
