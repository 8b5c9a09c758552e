"""The exceptions that the API raises."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from cubere.errors import UserError
from hyperred.parameters import EXTRACT
from hyperred_build.engine.errors import NoFacts
from hyperred_build.settings import Settings

_COMMAND_OR_OPTION = re.compile(r"`[^`]*`|(?<![^\s(])--([a-z][a-z-]*)")


class Error(UserError):
    """A fault that the user can mend. The message names its cause."""

    __module__ = "hyperred"

    @property
    def with_options(self) -> str:
        """The message for the command line, where `min_count` is `--min-count`."""
        return super().__str__()

    def __str__(self) -> str:
        return in_keywords(self.with_options)


class NoFactsError(Error):
    """The stages ran to their end, and no fact was left."""

    __module__ = "hyperred"


def in_keywords(text: str) -> str:
    """Call each setting by its own name rather than by its option, except within a quoted command."""
    return _COMMAND_OR_OPTION.sub(_as_keyword, text)


def _as_keyword(found: re.Match[str]) -> str:
    name = (found[1] or "").replace("-", "_")
    return f"`{name}`" if name in Settings.model_fields or name in EXTRACT else found[0]


@contextmanager
def as_public_error() -> Iterator[None]:
    try:
        yield
    except Error:
        raise
    except NoFacts as error:
        raise NoFactsError(str(error)) from None
    except UserError as error:
        raise Error(str(error)) from None
    except RuntimeError as error:
        if str(error) == "Query interrupted":  # DuckDB's word for Ctrl-C
            raise KeyboardInterrupt from None
        raise
