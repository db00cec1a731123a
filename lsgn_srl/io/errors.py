"""The one exception that stands for a user's mistake."""

from collections.abc import Callable


class SrlError(ValueError):
    """Bad input or a bad setting. The message is one line, fit to show without a traceback."""


class Notice(SrlError):
    """Something that a user should know, though nothing failed. It is reported, never raised."""


#: Is given each fault and notice of work that goes on.
OnProblem = Callable[[SrlError], None]


def raise_error(error: SrlError) -> None:
    raise error


class SrlWarning(UserWarning):
    """How a program hears of what a command would print as a warning."""
