"""The models that can be trained, by name. Listing them needs no torch."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, cast

from cubere.errors import CubeREError

if TYPE_CHECKING:
    from cubere.extractor import Extractor

MODELS = {"cubere": "cubere.cube:CubeRE"}
DEFAULT_MODEL = "cubere"


def model_class(name: str) -> "type[Extractor]":
    """Import the model with this name."""
    if name not in MODELS:
        raise CubeREError(f'there is no model "{name}": choose from {", ".join(MODELS)}')
    return cast("type[Extractor]", resolve_name(MODELS[name]))
