"""An annotator behind HTTP: time-outs, bounded retries, and the difference between a bad article and a dead server."""

import time
from abc import abstractmethod
from functools import cached_property
from typing import Any, ClassVar, TypeVar

import msgspec
import requests
from requests.adapters import HTTPAdapter
from urllib3.exceptions import ConnectTimeoutError

from cubere.console import console
from hyperred_build.engine.errors import BuildError, Skip
from hyperred_build.engine.retries import Failure, with_backoff
from hyperred_build.mentions.services.annotator import Annotator, Answer

RETRIES = 2
BACKOFF_SECONDS = 0.5
PATIENCE_SECONDS = 30.0
"""How long a server that takes connections and drops them, as a container does while it loads, is waited for."""

_CONNECT_SECONDS = 10
_PASSING_STATUSES = (429, 500, 502, 503, 504)
_GREETING = "Berlin is a city ."

Reply = TypeVar("Reply")


class Silence(Skip):
    """No reply came at all."""


class Refused(Silence):
    """Nothing listens at the address."""


class Server(Annotator[Answer]):
    timeout: ClassVar[float]
    how_to_start: ClassVar[str]
    memory: ClassVar[str]

    def __init__(self, url: str, at_once: int) -> None:
        self.url, self.at_once = url, at_once

    def prepare(self) -> None:
        self._wait_for_an_answer()

    def _wait_for_an_answer(self) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            try:
                self.request(_GREETING)
                return
            except Refused:
                raise BuildError(f"{self.name} does not answer at {self.url}. {self._advice}") from None
            except Silence as reason:
                if time.monotonic() >= deadline:
                    raise BuildError(
                        f"{self.name} takes connections at {self.url} but gives no answer ({reason}). "
                        f"It is still loading, or was killed for lack of memory. {self._advice}"
                    ) from None
                console.print(f"Waiting for {self.name} at {self.url}...")
                time.sleep(PATIENCE_SECONDS / 6)
            except Skip as reason:
                raise BuildError(f"{self.url} does not answer as {self.name} does: {reason}. {self._advice}") from None

    def ask(self, text: str) -> Answer:
        try:
            return self.request(text)
        except Silence:
            try:
                self._wait_for_an_answer()
            except BuildError as error:
                raise BuildError(f"{error} Then run the build again: the answers so far are kept.") from None
            raise

    @abstractmethod
    def request(self, text: str) -> Answer:
        """Post the text and read the reply."""

    def post(self, url: str, reply_type: type[Reply], **request: Any) -> Reply:
        def attempt() -> requests.Response:
            reply = self._session.post(url, timeout=(_CONNECT_SECONDS, self.timeout), **request)
            if reply.status_code == requests.codes.ok:
                return reply
            first_line = reply.text.strip().partition("\n")[0]
            kind = Failure if reply.status_code in _PASSING_STATUSES else Skip
            raise kind(f"HTTP {reply.status_code} {first_line[:200]!r}")

        try:
            reply = with_backoff(attempt, RETRIES, BACKOFF_SECONDS)
        except Failure as error:
            raise Skip(str(error)) from None
        except requests.RequestException as error:
            cause = getattr(error.args[0], "reason", error)
            is_refused = isinstance(cause, ConnectTimeoutError | ValueError)  # no listener, or no such address
            reason = "it timed out" if isinstance(error, requests.ReadTimeout) else "the connection was lost"
            raise (Refused if is_refused else Silence)(reason) from None
        try:
            return msgspec.json.decode(reply.content, type=reply_type, strict=False)
        except ValueError as error:
            raise Skip(f"its reply cannot be read ({error})") from None

    @property
    def _advice(self) -> str:
        return f"Start it with {self.how_to_start}; it needs {self.memory} of memory."

    @cached_property
    def _session(self) -> requests.Session:
        session = requests.Session()
        session.trust_env = False  # a proxy to the internet knows neither loopback nor a container's name
        session.mount(self.url, HTTPAdapter(pool_maxsize=self.at_once))
        return session
