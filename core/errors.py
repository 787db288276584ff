"""The errors that users are meant to read."""

from typing import Any


class InputError(ValueError):
    """The data or settings cannot be used. The text says why, and what to do, in plain words."""


class AmbiguousFile(InputError):
    """The file can be read in more than one way. Setting `option` to one of `choices` settles it."""

    def __init__(self, message: str, option: str, choices: dict[Any, str]) -> None:
        super().__init__(message)
        self.option, self.choices = option, choices
