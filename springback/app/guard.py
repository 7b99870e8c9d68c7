"""Lets only the app's own pages talk to it."""

from dataclasses import dataclass

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK = "127.0.0.1"
MOST_UPLOAD_BYTES = 5_000_000
ENVELOPE_BYTES = 10_000
"""What a browser wraps an uploaded file in."""
# Vue compiles its templates in the page, and NiceGUI starts from a script there.
POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; frame-ancestors 'self'"


@dataclass
class Guard:
    app: ASGIApp
    port: int

    def refusal(self, headers: Headers) -> tuple[int, str] | None:
        # Another site can point its own name at this machine, but its requests then carry that name.
        hosts = [name + f":{self.port}" * (self.port != 80) for name in (LOOPBACK, "localhost")]
        if (host := headers.get("host")) not in hosts:
            return 403, f"The app answers only at http://{hosts[0]}."
        is_own = headers.get("origin", f"http://{host}") == f"http://{host}"
        if not is_own or headers.get("sec-fetch-site", "none") not in ("none", "same-origin"):
            return 403, f"The app takes no request from another site's page. Type http://{host} yourself."
        if "transfer-encoding" in headers:
            return 411, "An upload must state its length."
        if int(headers.get("content-length", 0)) > MOST_UPLOAD_BYTES + ENVELOPE_BYTES:
            return 413, f"An upload may have {MOST_UPLOAD_BYTES // 10**6} MB."
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.append("content-security-policy", POLICY)
                headers["x-content-type-options"] = "nosniff"
            await send(message)

        refusal = None if scope["type"] == "lifespan" else self.refusal(Headers(scope=scope))
        if refusal is None:
            await self.app(scope, receive, send_with_policy)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            await PlainTextResponse(refusal[1], refusal[0])(scope, receive, send)
