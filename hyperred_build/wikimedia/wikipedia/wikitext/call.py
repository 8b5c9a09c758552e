"""One use of a template."""

from dataclasses import dataclass
from itertools import count, takewhile


@dataclass(frozen=True)
class Call:
    """A template's name and its arguments as wikitext. Positional arguments have the keys "1", "2" and so on."""

    name: str
    arguments: dict[str, str]

    def get(self, *keys: str | int) -> str:
        """Return the first of these arguments that is not blank, or ""."""
        return next(filter(None, (self.arguments.get(str(key)) for key in keys)), "")

    @property
    def positional(self) -> list[str]:
        return [self.arguments[key] for key in takewhile(self.arguments.__contains__, map(str, count(1)))]
