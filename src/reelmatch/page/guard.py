"""Who may talk to the server: only the page that this run opened, in its owner's browser.

Every user of the machine can connect to a loopback port, and so can any site that the owner visits. So each
run has a key. The page gets it in the fragment of its address, keeps it in storage that belongs to this port
alone, and sends it in a header. A cookie would not do: browsers send cookies to every port of a host.
"""

import re
import secrets
from dataclasses import dataclass, field

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# Any port, so that a tunnel works. It is the name that a rebinding attack cannot fake.
OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d{1,5})?")
KEY_HEADER = "x-reelmatch-key"
MAX_BODY_BYTES = 32 << 20

RESPONSE_HEADERS = {
    "content-security-policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src 'self' blob:; media-src 'self' blob:; worker-src 'none'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'",
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "no-referrer",
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
}


@dataclass(frozen=True)
class Keys:
    page: str = field(default_factory=secrets.token_urlsafe)
    media: str = field(default_factory=secrets.token_urlsafe)
    """A <video> sends no header, so its address holds a key: one that can only play films."""


class Guard:
    """Stands before every route, so that a new one is closed unless it is one of the page's own files."""

    def __init__(self, app: ASGIApp, keys: Keys) -> None:
        self._app, self._keys = app, keys

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(RESPONSE_HEADERS)
            await send(message)

        refusal = self._refusal(scope["path"], Headers(scope=scope))
        answer = JSONResponse({"error": refusal[1]}, refusal[0]) if refusal else self._app
        await answer(scope, receive, send_with_headers)

    def _refusal(self, path: str, headers: Headers) -> tuple[int, str] | None:
        host = headers.get("host", "")
        if not OWN_HOST.fullmatch(host):
            return 403, "This server answers only to 127.0.0.1 and localhost."
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return 403, "This server answers only its own page."
        if path == "/" or path.startswith("/static/"):
            return None
        if path.startswith("/media/"):
            given, key = path.split("/")[2], self._keys.media
        else:
            given, key = headers.get(KEY_HEADER, ""), self._keys.page
        if not secrets.compare_digest(given.encode(errors="replace"), key.encode()):
            return 401, "Open the address that `reelmatch review` printed: it holds this run's key."
        if "transfer-encoding" in headers or int(headers.get("content-length", 0)) > MAX_BODY_BYTES:
            return 413, f"The limit for a request is {MAX_BODY_BYTES >> 20} MB."
        return None
