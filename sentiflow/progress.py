"""Say what a command is busy with. The terminal shows it beside a spinner."""

import logging

log = logging.getLogger(__name__)


def busy_with(activity: str) -> None:
    """Debug messages that follow are shown after it."""
    log.debug("", extra={"activity": activity})
