"""Who may call the review page's server."""

import re
import secrets
import socket
from collections.abc import Mapping
from dataclasses import dataclass
from ipaddress import ip_address
from typing import Self

from hyperred_build.engine.errors import BuildError


@dataclass(frozen=True)
class Access:
    """With a token, whoever has it. Without one, this machine's programs and the page itself."""

    bound: str
    token: str | None

    @classmethod
    def at(cls, bound: str, token: str | None) -> Self:
        """Return the access for an address. Beyond loopback there is always a token, made here if none is given."""
        if token and not re.fullmatch(r"[\w-]{16,}", token, re.ASCII):
            raise BuildError("A token has at least 16 characters, which are letters, digits, '-' and '_'.")
        if not token and not _is_loopback(bound):
            token = secrets.token_urlsafe(24)
        return cls(bound, token or None)

    def page_address(self, port: int) -> str:
        """Return the address to open. The token goes in its fragment, which reaches no log and no other site."""
        host = socket.gethostname() if ip_address(self.bound).is_unspecified else self.bound
        if ":" in host:
            host = f"[{host}]"
        fragment = f"#token={self.token}" if self.token else ""
        return f"http://{host}:{port}/{fragment}"

    def refusal(self, headers: Mapping[str, str]) -> str | None:
        """Return why a request with these headers is refused, or None if it is allowed."""
        if self.token:
            if secrets.compare_digest(headers.get("authorization", "").encode(), f"Bearer {self.token}".encode()):
                return None
            return "The token is missing or wrong. Open the whole address that `hyperred annotate` printed."
        # Another website shows in Origin, or in Host if it has pointed its own name at this machine.
        host = headers.get("host", "")
        name = re.sub(r":\d+$", "", host).strip("[]")
        if _is_loopback(name) and headers.get("origin", f"http://{host}") == f"http://{host}":
            return None
        return "Without a token, only the review page itself may call this server, and only at a loopback address."


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
