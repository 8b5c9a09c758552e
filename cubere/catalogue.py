"""The models that can be trained, by name. Listing them needs no torch."""

from collections.abc import Collection
from typing import Literal, get_args

from cubere.errors import CubeREError

MODELS = {
    "cubere": "cubere.models.cube.model:CubeRE",
    "span": "cubere.models.span.model:SpanModel",
    "pipeline": "cubere.models.pipeline:Pipeline",
    "generative": "cubere.models.generative:Generative",
}
DEFAULT_MODEL = "cubere"
PRUNING_MODELS = ("cubere", "span")
"""Those that take a `pruning` size."""

PAPER = "paper"
"""In place of an encoder's name, it stands for the one that the paper gave the model."""
PAPER_ENCODERS = {
    "cubere": "google-bert/bert-base-uncased",
    "span": "google-bert/bert-base-uncased",  # the paper lacks this model, so it has CubeRE's
    "pipeline": "distilbert/distilbert-base-uncased",
    "generative": "facebook/bart-base",
}
DEFAULT_ENCODERS = PAPER_ENCODERS | dict.fromkeys(["cubere", "span"], "FacebookAI/roberta-base")

NARY_MODELS = {
    "lower-arity": "cubere.nary.models.lower_arity:LowerArity",
    "graph-state": "cubere.nary.models.baselines:GraphState",
    "model-e": "cubere.nary.models.baselines:ModelE",
    "model-f": "cubere.nary.models.baselines:ModelF",
    "rowless-f": "cubere.nary.models.baselines:RowlessF",
}
"""They are trained and saved like the others, but read other data, and so have commands of their own."""

Precision = Literal["float32", "bfloat16", "int8"]
PRECISIONS = get_args(Precision)


def check_name(name: str, models: Collection[str] = MODELS) -> str:
    """Return a model's name, or say that there is none such."""
    if name not in models:
        raise CubeREError(f'there is no model "{name}": choose from {", ".join(models)}')
    return name


def choose_encoder(model: str, encoder: str | None) -> str:
    """Return the name or the folder of a model's encoder, given what the user said, if anything."""
    if not encoder:
        return DEFAULT_ENCODERS[model]
    return PAPER_ENCODERS[model] if str(encoder).lower() == PAPER else encoder
