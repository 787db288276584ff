"""What a visitor is told of an error that nobody foresaw."""

import logging


def apology() -> str:
    """Call it while handling the exception, which it logs."""
    logging.getLogger("flockview").exception("Unexpected error")
    return (
        "Sorry, something went wrong. Your data and settings are safe: try another setting or page. "
        "The details are in the server's log."
    )
