"""Failures that a user can act on. The command line prints them as one line, with no traceback."""


class SentiflowError(Exception):
    """A wrong call or unusable input. The message names the cause and, if there is one, the fix."""


class UnavailableError(SentiflowError):
    """A server that the user has configured does not answer. That may pass."""
