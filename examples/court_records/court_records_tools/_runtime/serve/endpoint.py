"""Where an HTTP server listens, and who may reach it."""

import ipaddress
from collections.abc import Sequence
from dataclasses import dataclass, field

TOKEN_VARIABLE = "MCP_BEARER_TOKEN"

_SHORTEST_TOKEN = 16


@dataclass(frozen=True)
class Endpoint:
    host: str
    port: int
    token: str | None = field(default=None, repr=False)
    allowed_hosts: Sequence[str] = ()
    allowed_origins: Sequence[str] = ()

    def __post_init__(self) -> None:
        if not 0 <= self.port <= 65535:
            raise ValueError(f"--port must be from 0 to 65535, not {self.port}")
        # A proxy under another name brings other machines' requests to loopback.
        if not self.token and (self.allowed_hosts or not self.is_loopback):
            raise ValueError(
                "other machines could reach this server, so it needs a bearer token: "
                f"set {TOKEN_VARIABLE}, such as to the output of `openssl rand -hex 32`"
            )
        if self.token and len(self.token) < _SHORTEST_TOKEN:
            problem = f"must have at least {_SHORTEST_TOKEN} characters"
            raise ValueError(f"{TOKEN_VARIABLE} {problem}")

    @property
    def is_loopback(self) -> bool:
        try:
            return ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"

    @property
    def url_host(self) -> str:
        return f"[{self.host}]" if ":" in self.host else self.host

    @property
    def url(self) -> str:
        return f"http://{self.url_host}:{self.port}/mcp"
