"""One use of a template."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Call:
    """A template's name and its arguments as wikitext. Positional arguments have the keys "1", "2" and so on."""

    name: str
    arguments: dict[str, str]

    def get(self, *keys: str | int) -> str:
        """Return the first of these arguments that is not blank, or ""."""
        for key in keys:
            argument = self.arguments.get(str(key))
            if argument:
                return argument
        return ""

    @property
    def positional(self) -> list[str]:
        """The arguments 1, 2 and so on, up to the first that is missing."""
        arguments = []
        number = 1
        while str(number) in self.arguments:
            arguments.append(self.arguments[str(number)])
            number += 1
        return arguments
