"""Writing a file so that it is either whole or as it was."""

import os
import secrets
import shutil
from os import PathLike
from pathlib import Path

from .errors import InputError


def write_whole(path: str | PathLike[str], content: bytes) -> None:
    """Through a temporary file beside it, so that a full disk or Ctrl-C cannot cut the old one short."""
    given, target = Path(path), Path(os.path.realpath(path))
    draft = target.with_name(f".flockview-{secrets.token_hex(6)}.tmp")
    try:
        if given.exists() and not given.is_file():  # a pipe or a device must not be replaced
            given.write_bytes(content)
            return
        if target.exists():
            target.open("ab").close()  # a rename would get round a file's write protection
        try:
            with draft.open("xb") as file:
                if target.exists():
                    shutil.copymode(target, draft)
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        advice = " Is it open in another program?" if isinstance(error, PermissionError) else ""
        raise InputError(f"Cannot write {path}: {error.strerror}.{advice}") from None
