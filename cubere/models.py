"""The models that can be trained, by name. Listing them needs no torch."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, cast

from cubere.errors import CubeREError

if TYPE_CHECKING:
    from cubere.extractor import Extractor

MODELS = {
    "cubere": "cubere.cube:CubeRE",
    "span": "cubere.span:SpanModel",
    "pipeline": "cubere.pipeline:Pipeline",
    "generative": "cubere.generative:Generative",
}
DEFAULT_MODEL = "cubere"
PRUNING_MODELS = ("cubere", "span")
"""Those that take a `pruning` size."""

NARY_MODEL = "lower-arity"
"""It has a checkpoint like the others, but reads other data, and so has commands of its own."""


def check_name(name: str) -> str:
    """Return a model's name, or say that there is none such."""
    if name not in MODELS:
        raise CubeREError(f'there is no model "{name}": choose from {", ".join(MODELS)}')
    return name


def model_class(name: str) -> "type[Extractor]":
    """Import the model with this name."""
    return cast("type[Extractor]", resolve_name(MODELS[check_name(name)]))
