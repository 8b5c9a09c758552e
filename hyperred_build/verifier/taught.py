"""What a folder's reviewers have taught its verifiers.

The linear model's weights are stored. For the reader the examples are, since its last layer is fitted in a moment, and
one that was stored would mean nothing to a later release's adapter.
"""

from collections.abc import Iterable
from pathlib import Path

import msgspec

from hyperred_build.engine.errors import BuildError
from hyperred_build.engine.folder import BuildFolder
from hyperred_build.verifier.linear import Weights
from hyperred_build.verifier.reader.claims import claim_of
from hyperred_build.verifier.reader.last_layer import Example

FORMAT_VERSION = 2
"""Version 1 has no examples."""


class _Versioned(msgspec.Struct):
    hyperred_format: int


class Taught(_Versioned):
    documents: list[str]  # whose facts it was fitted to. They can measure it no more, so they stay out of dev and test.
    weights: Weights
    examples: list[Example] = []


def taught_path(folder: BuildFolder) -> Path:
    return folder.annotations / "verifier.json"


def read_taught(folder: BuildFolder) -> Taught | None:
    path = taught_path(folder)
    if not path.exists():
        return None
    try:
        if msgspec.json.decode(path.read_bytes(), type=_Versioned).hyperred_format > FORMAT_VERSION:
            raise BuildError(f"{path} was written by a newer hyperred. Upgrade to open it.")
        return msgspec.json.decode(path.read_bytes(), type=Taught)
    except (OSError, msgspec.DecodeError) as error:
        raise BuildError(
            f"The weights in {path} cannot be read: {error}. "
            "`hyperred annotate --refit` makes them again, and --forget-refit returns to the shipped ones."
        ) from None


def write_taught(folder: BuildFolder, documents: Iterable[str], weights: Weights, examples: list[Example]) -> None:
    taught = Taught(FORMAT_VERSION, sorted(set(documents)), weights, examples)
    folder.write_bytes(taught_path(folder), msgspec.json.encode(taught))


def taught_documents(folder: BuildFolder) -> list[str]:
    taught = read_taught(folder)
    return taught.documents if taught else []


def taught_examples(folder: BuildFolder, taught: Taught) -> list[Example]:
    """Return the reader's examples. For version 1 they are the judged facts of the documents that it was fitted to."""
    if taught.examples:
        return taught.examples
    from hyperred_build.verifier.judged import judged_facts  # which loads SciPy

    train = judged_facts(folder)[0] if folder.database.exists() else []
    documents = set(taught.documents)
    examples = [Example(claim_of(fact), verdict) for fact, verdict, document in train if document in documents]
    if not examples:
        raise BuildError(
            f"{taught_path(folder)} was fitted for the quick verifier, and the judgements or facts that it came from "
            "are not in this folder, so the reader cannot learn the same. Keep it with --verify quick, "
            f"or drop it with `hyperred annotate {folder.root} --forget-refit`."
        )
    return examples
