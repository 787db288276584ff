"""Users' text, wherever Streamlit would read it as Markdown."""

import string

# A backslash alone leaves autolinks, arrows and :emoji: active; word joiners around it stop those too.
_ESCAPES = {ord(mark): f"\u2060\\{mark}\u2060" for mark in string.punctuation} | {10: " ", 13: " ", 9: " "}


def plain(text: object) -> str:
    """For display only: the result no longer equals the text."""
    return str(text).strip().translate(_ESCAPES)
