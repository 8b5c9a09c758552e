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
        """Beyond loopback there is always a token, which is made here if none is given."""
        if token and not re.fullmatch(r"[\w-]{16,}", token, re.ASCII):
            raise BuildError("A token has at least 16 characters, which are letters, digits, '-' and '_'.")
        return cls(bound, token or (None if _is_loopback(bound) else secrets.token_urlsafe(24)))

    def page_address(self, port: int) -> str:
        """The token goes in the fragment, which reaches no log and no other site."""
        host = socket.gethostname() if ip_address(self.bound).is_unspecified else self.bound
        return f"http://{f'[{host}]' if ':' in host else host}:{port}/" + (f"#token={self.token}" if self.token else "")

    def refusal(self, headers: Mapping[str, str]) -> str | None:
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
