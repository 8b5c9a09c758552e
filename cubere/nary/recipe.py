"""How the n-ary models are trained. Needs no torch."""

from dataclasses import dataclass, replace
from typing import Any

from cubere.errors import CubeREError, check_numbers
from cubere.recipe import Schedule

OPTIONS = ("losses", "fixed_weights", "epochs", "batch_size", "negatives", "rate", "dimension")
"""What a user may change in a preset."""


@dataclass(frozen=True)
class RankerRecipe(Schedule):
    """What all five models have. They use Adam, at a constant rate."""

    epochs: int = 50
    batch_size: int = 50
    rate: float = 1e-4
    decay: float = 1e-4
    negatives: int = 5  # K, or 0 for a model that samples none
    dimension: int = 300  # of a state
    word_dimension: int = 300  # unless the words have pretrained vectors
    dropout: float = 0.0  # on what is dotted with a relation

    def __str__(self) -> str:
        return f"{super().__str__()}, learning rate {self.rate:.2g}, dimension {self.dimension}"


@dataclass(frozen=True)
class LowerArityRecipe(RankerRecipe):
    """A batch counts binary facts, and has half as many unary facts and tuples."""

    epochs: int = 10
    dropout: float = 0.2
    losses: str = "U+B+N"
    fixed_weights: bool = False

    def __post_init__(self) -> None:
        letters = set(self.losses.upper()) - set("+, ")
        if not letters or letters - set("UBN"):
            raise CubeREError(f"losses must be some of U, B and N, such as U+B, which '{self.losses}' is not")
        object.__setattr__(self, "losses", "+".join(letter for letter in "UBN" if letter in letters))

    def __str__(self) -> str:
        return f"{super().__str__()}, losses {self.losses}, K = {self.negatives}"

    @property
    def arities(self) -> list[str]:
        """The halves of the model that these losses train."""
        return [arity for arity in ("unary", "binary") if {arity[0].upper(), "N"} & set(self.losses)]


@dataclass(frozen=True)
class GraphRecipe(RankerRecipe):
    """For the baselines, which read whole document graphs."""

    node: int = 50  # the dimension that a word is narrowed to, at most that of a state
    arc: int = 10  # the dimension of an arc's label
    node_dropout: float = 0.0
    steps: int = 5
    unit_length: bool = False  # of the vectors of tuples or entities


DEFAULT_PRESET = "wiki-90k"
PRESETS: dict[str, dict[str, RankerRecipe]] = {
    # The authors' settings for each of their datasets.
    "wiki-90k": {
        "lower-arity": LowerArityRecipe(negatives=10),
        "graph-state": GraphRecipe(batch_size=8, decay=1e-5, negatives=0, node=100, node_dropout=0.2),
        "model-f": GraphRecipe(rate=1e-3, decay=1e-8, arc=3),
        "model-e": GraphRecipe(decay=1e-8, dimension=100, node=100, arc=3, dropout=0.1, unit_length=True),
        "rowless-f": GraphRecipe(dimension=100, dropout=0.1, node_dropout=0.1),
    },
    "wf-20k": {
        "lower-arity": LowerArityRecipe(),
        "graph-state": GraphRecipe(batch_size=8, decay=1e-5, negatives=0, steps=3),
        "model-f": GraphRecipe(rate=1e-3, decay=1e-6, arc=3, dropout=0.1, node_dropout=0.1, unit_length=True),
        "model-e": GraphRecipe(decay=1e-6, dimension=100, node=100, dropout=0.1, node_dropout=0.2, unit_length=True),
        "rowless-f": GraphRecipe(node_dropout=0.1),
    },
}
# Wiki-90k's, cut down until a CPU trains on ten thousand tuples in under a minute.
PRESETS["small"] = {
    model: replace(
        PRESETS["wiki-90k"][model], epochs=epochs, batch_size=size, rate=rate, dimension=16, word_dimension=16
    )
    for model, epochs, size, rate in (
        ("lower-arity", 2, 100, 0.01),
        ("graph-state", 5, 32, 0.005),
        ("model-f", 4, 32, 0.01),
        ("model-e", 4, 32, 0.01),
        ("rowless-f", 3, 32, 0.005),
    )
}


def choose_recipe(model: str, preset: str = DEFAULT_PRESET, **options: Any) -> RankerRecipe:
    """Return a model's recipe in a preset, with these options over it. None stands for the preset's own."""
    recipe = PRESETS[preset][model]
    chosen = {name: value for name, value in options.items() if value is not None}
    for name in chosen:
        if not hasattr(recipe, name) or (name == "negatives" and not recipe.negatives):
            raise CubeREError(f"{model} takes no --{name.replace('_', '-')}")
    check_numbers(**{name: value for name, value in chosen.items() if name not in ("losses", "fixed_weights")})
    return replace(recipe, **chosen, word_dimension=chosen.get("dimension", recipe.word_dimension))
