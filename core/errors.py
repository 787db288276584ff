"""The one error that users are meant to read."""


class InputError(ValueError):
    """The data or settings cannot be used. The text says why, and what to do, in plain words."""
