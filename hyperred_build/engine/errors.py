"""The ways in which a build's work can fail."""

BEYOND_THE_LIMIT = "beyond the limit on documents"
"""The reason under which `--limit` skips a document of any corpus."""


class BuildError(Exception):
    """The build cannot go on. The message names the cause and is shown without a traceback."""


class Skip(Exception):
    """One page or entity cannot be used. The message is the reason under which it is counted."""


class Unavailable(BuildError):
    """The code that a folder was built with cannot be had in this process."""


class NoFacts(BuildError):
    """The stages ran to their end, and no fact was left."""
