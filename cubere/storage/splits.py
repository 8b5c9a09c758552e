"""Finding a dataset's splits, in a folder or on the Hugging Face Hub. Needs no torch."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path

from cubere.console import console
from cubere.data import JSON_LINES, SPLITS, Sentence, read_sentences
from cubere.errors import CubeREError, first_line

_NAMES = {
    "train": ("train", "training"),
    "dev": ("dev", "development", "validation", "valid", "val"),
    "test": ("test", "testing"),
}


def read_splits(data: str | Path | Sequence[str | Path]) -> dict[str, list[Sentence]]:
    """Return the splits of one dataset, or of several: every one's train, and the dev and test of the first.

    A sentence of a later dataset is left out if an earlier one gave it to any split, so that the scores stay fair.
    """
    first, *others = [data] if isinstance(data, str | Path) else data
    splits = _read_dataset(first)
    seen = {_wording(sentence) for sentences in splits.values() for sentence in sentences} if others else set()
    for source in others:
        offered = _read_dataset(source)["train"]
        added = [sentence for sentence in offered if _wording(sentence) not in seen]
        seen.update(map(_wording, added))
        splits["train"] += added
        left_out = len(offered) - len(added)
        console.print(f"{source} adds {len(added):,} sentences to train. Left out as already there: {left_out:,}")
    return splits


def _wording(sentence: Sentence) -> str:
    """Return a sentence's letters and digits, which are the same however it was tokenised."""
    return re.sub(r"\W", "", "".join(sentence.tokens)).casefold()


def _read_dataset(source: str | Path) -> dict[str, list[Sentence]]:
    """Read a build folder, a folder of splits, or a dataset on the Hugging Face Hub. Only train must be there."""
    if Path(source).is_dir():
        splits = _read_folder(Path(source))
    elif re.fullmatch(r"\w[\w.-]*/[\w.-]+", str(source)) and not Path(source).exists():
        splits = _read_hub(str(source))
    else:
        raise CubeREError(f"{source} is not a folder: give one that holds train.json, dev.json and test.json")
    if not any(sentence.facts for sentence in splits["train"]):
        raise CubeREError(f"the train split of {source} has no facts to learn from")
    return splits


def split_files(folder: Path, endings: Sequence[str]) -> dict[str, Path]:
    """Return the file of each split that a folder has, under any of its usual names."""
    names = [path.name for path in folder.glob("*") if path.is_file()]
    return {split: folder / name for split, name in _match(names, endings, folder).items()}


def _match(names: Collection[str], endings: Sequence[str], source: str | Path) -> dict[str, str]:
    found = {}
    for split, stems in _NAMES.items():
        usual = {stem + ending for stem in stems for ending in endings}
        match sorted(name for name in names if name.lower() in usual):
            case [name]:
                found[split] = name
            case [first, second, *_]:
                raise CubeREError(f"{source} has both {first} and {second}: keep only one as the {split} split")
    return found


def _read_folder(folder: Path) -> dict[str, list[Sentence]]:
    for place in (folder, folder / "dataset"):
        if "train" in (files := split_files(place, JSON_LINES)):
            return {split: read_sentences(files[split]) if split in files else [] for split in SPLITS}
    raise CubeREError(f"{folder} holds neither train.json nor dataset/train.json")


def _read_hub(name: str) -> dict[str, list[Sentence]]:
    import datasets

    try:
        dataset = datasets.load_dataset(name)
    except OSError as error:
        raise CubeREError(f"{name} is neither a folder nor a dataset on the Hub: {first_line(error)}") from None
    splits: dict[str, list[Sentence]] = {split: [] for split in SPLITS}
    for split, hub_split in _match(dataset, [""], name).items():
        for number, record in enumerate(dataset[hub_split], start=1):
            try:
                splits[split].append(Sentence.from_record(record))
            except ValueError as error:
                raise CubeREError(f"{name}, row {number} of {hub_split}: {error}") from None
    return splits
