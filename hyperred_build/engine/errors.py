"""The ways in which a build's work can fail."""

from cubere.errors import UserError

BEYOND_THE_LIMIT = "beyond the limit on documents"
"""The reason under which `--limit` skips a document of any corpus."""


class BuildError(UserError):
    """The build cannot go on."""


class Skip(Exception):
    """One page or entity cannot be used. The message is the reason under which it is counted."""


class Unavailable(BuildError):
    """The code that a folder was built with cannot be had in this process."""


class NoFacts(BuildError):
    """The stages ran to their end, and no fact was left."""
