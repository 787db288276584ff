"""The route by which a tab fetches what it is to keep, and hands it back. Importing this must stay cheap.

Streamlit's own connection would carry a file as text, and no more than 25 MB of it.
"""

import secrets
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

_MOST_BYTES_HANDED_BACK = 250 * 2**20
_HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}


@dataclass(eq=False)
class Hatch:
    """One visit's. All is in memory, and only the holder of the token can reach it."""

    token: str = field(default_factory=lambda: secrets.token_hex(24))
    outgoing: dict[str, bytes] = field(default_factory=dict)
    incoming: dict[str, bytes] = field(default_factory=dict)
    room: int = _MOST_BYTES_HANDED_BACK

    def __post_init__(self) -> None:
        _HATCHES[self.token] = self

    def close(self) -> None:
        """It takes nothing more."""
        self.incoming, self.room = {}, -1


_HATCHES = WeakValueDictionary[str, Hatch]()


async def _serve(request: Request) -> Response:
    hatch, name = _HATCHES.get(request.path_params["token"]), request.path_params["name"]
    if hatch is None:
        return Response(status_code=404)
    if request.method != "PUT":
        part = hatch.outgoing.get(name)
        return Response(part, 404 if part is None else 200, _HEADERS, "application/octet-stream")
    chunks = []
    hatch.room -= 10_000  # so that empty parts count too
    async for chunk in request.stream():
        hatch.room -= len(chunk)
        if hatch.room < 0:
            return Response(status_code=413)
        chunks.append(chunk)
    hatch.incoming[name] = b"".join(chunks)
    return Response(status_code=204)


# Beside any page, whatever the app's base path.
TAB_ROUTE = Route("/{base:path}flockview-tab/{token}/{name}", _serve, methods=["GET", "PUT"])
