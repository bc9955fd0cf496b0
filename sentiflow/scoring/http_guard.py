"""Who may ask, and how much: whoever has the token or, with none, programs on this machine."""

from dataclasses import dataclass
from functools import lru_cache
from hmac import compare_digest
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

from fastapi import HTTPException
from fastapi.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

TOKEN_VARIABLE = "SENTIFLOW_TOKEN"
_OPEN_PATHS = {"/", "/health", "/ready", "/openapi.json"}


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


def require_token_in(openapi: dict[str, Any]) -> None:
    """FastAPI cannot see what middleware asks for, and generated clients need to know."""
    openapi["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    for path in openapi["paths"].keys() - _OPEN_PATHS:
        for operation in openapi["paths"][path].values():
            operation["security"] = [{"token": []}]


@dataclass(frozen=True)
class Guard:
    """Middleware, so that a stranger is turned away before the body is read."""

    app: ASGIApp
    token: str | None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(scope) if scope["type"] == "http" else None
        await (refusal or self.app)(scope, receive, send)

    def _refusal(self, scope: Scope) -> JSONResponse | None:
        headers = dict(scope["headers"])
        if not self.token:
            # Another site can point its own name at 127.0.0.1, but the browser sends that name.
            if _names_loopback(headers.get(b"host", b"")):
                return None
            advice = f"call this server as localhost, or start it with {TOKEN_VARIABLE} set"
            return JSONResponse({"detail": advice}, 403)
        scheme, _, given = headers.get(b"authorization", b"").partition(b" ")
        is_known = scheme.lower() == b"bearer" and compare_digest(given, self.token.encode())
        if is_known or scope["path"] in _OPEN_PATHS:
            return None
        advice = "send this server's token in the header `Authorization: Bearer TOKEN`"
        return JSONResponse({"detail": advice}, 401, {"WWW-Authenticate": "Bearer"})


@dataclass(frozen=True)
class SizeLimit:
    """Starlette's own limit refuses in plain text, without saying what the limit is."""

    app: ASGIApp
    most_bytes: int

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        received = 0

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > self.most_bytes:
                raise HTTPException(413, f"the body is over {self.most_bytes:,} bytes; send less")
            return message

        await self.app(scope, receive_within_limit, send)


@lru_cache(maxsize=16)
def _names_loopback(host_header: bytes) -> bool:
    try:
        return is_loopback(urlsplit(f"//{host_header.decode()}").hostname or "")
    except ValueError:
        return False
