"""How likely an entailment model finds it that a sentence states a fact."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from cubere.errors import CubeREError, first_line, require_training_extra
from hyperred_build.errors import BuildError

_BATCH = {"cpu": 16, "cuda": 256}
_MOST_PIECES = 512

_RELATIONS = {
    # Wikidata's names are nouns. A model trained on sentences judges a sentence better.
    "award received": "{} received {}",
    "cast member": "{1} acted in {0}",
    "educated at": "{} studied at {}",
    "employer": "{} worked for {}",
    "headquarters location": "{} is based in {}",
    "instance of": "{} is a {}",
    "located in the administrative territorial entity": "{} is in {}",
    "member of sports team": "{} played for {}",
    "position held": "{} was {}",
    "subclass of": "{} is a kind of {}",
    "winner": "{1} won {0}",
}
_QUALIFIERS = {
    "academic degree": "for a",
    "academic major": "in",
    "character role": "as",
    "country": "in",
    "electoral district": "for",
    "end time": "until",
    "for work": "for",
    "of": "of",
    "point in time": "in",
    "start time": "from",
    "together with": "together with",
}


def hypothesis(head: str, relation: str, tail: str, qualifier: str, value: str) -> str:
    if relation in _RELATIONS:
        triplet = _RELATIONS[relation].format(head, tail)
    elif relation.endswith((" of", " by", " at", " for", " in", " with", " to")):
        triplet = f"{head} is {relation} {tail}"
    else:
        triplet = f"The {relation} of {head} is {tail}"
    return f"{triplet} {_QUALIFIERS.get(qualifier, f'with {qualifier}')} {value}."


@cache
def load_model(name: str) -> tuple[Any, Any, int]:
    """Return the tokenizer, the model on the best device, and the number of its entailment class."""
    try:
        require_training_extra()
    except CubeREError as error:
        raise BuildError(f"--verify nli needs torch: {error}") from None
    import torch
    import transformers

    transformers.logging.disable_progress_bar()
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name)
        model = transformers.AutoModelForSequenceClassification.from_pretrained(name)
    except (OSError, ValueError) as error:
        raise BuildError(f"The entailment model '{name}' cannot be loaded: {first_line(error)}") from None
    classes = {label.lower(): number for label, number in model.config.label2id.items()}
    if "entailment" not in classes:
        raise BuildError(f"'{name}' is no entailment model: its classes are {', '.join(classes)}.")
    return tokenizer, model.to("cuda" if torch.cuda.is_available() else "cpu").eval(), classes["entailment"]


def entailment_scores(pairs: Sequence[tuple[str, str]], model_name: str) -> list[float]:
    """Return the probability that each sentence entails its hypothesis. Sort the pairs by length to save padding."""
    tokenizer, model, entailment = load_model(model_name)
    import torch

    scores: list[float] = []
    size = _BATCH[model.device.type]
    with torch.inference_mode():
        for start in range(0, len(pairs), size):
            sentences, hypotheses = map(list, zip(*pairs[start : start + size], strict=True))
            batch = tokenizer(
                sentences, hypotheses, padding=True, truncation=True, max_length=_MOST_PIECES, return_tensors="pt"
            )
            scores += model(**batch.to(model.device)).logits.softmax(-1)[:, entailment].tolist()
    return [round(score, 4) for score in scores]
