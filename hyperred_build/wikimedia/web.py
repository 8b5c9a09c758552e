"""HTTP as Wikimedia asks for it: a client that says who it is, keeps to the rate limit, and waits when told to."""

import html
import re
import string
import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from multiprocessing.pool import ThreadPool
from typing import Any, TypeVar
from urllib.parse import quote, urlsplit

import requests
import urllib3

from cubere.console import console
from hyperred_build.engine.errors import BuildError
from hyperred_build.engine.retries import TRANSPORT_ERRORS, Failure, with_backoff
from hyperred_build.version import VERSION

CONNECTIONS = 3
RATE, RATE_WITHOUT_CONTACT = 200, 10
"""Requests a minute that Wikimedia allows."""

LEAST_WAIT, PATIENCE = 5, 900
"""Seconds to wait for a busy server that names no time, and for one request in all."""

_TIMEOUTS = (3.05, 60)  # to connect, and between bytes
_RETRIES, _RETRIES_AT_FIRST = 7, 3  # a server that has never answered is more likely wrong than unwell
_MARKUP = re.compile(r"<(style|script|title)\b.*?(</\1>|\Z)|<[!/a-z][^<>]*>", re.DOTALL | re.IGNORECASE)
_EXPLANATION_BYTES, _EXPLANATION_SHOWN = 20_000, 600

T = TypeVar("T")
R = TypeVar("R")


class Busy(Exception):
    """The server asks for the request to be sent again later."""

    def __init__(self, reason: str, response: requests.Response, at_least: float = 1) -> None:
        super().__init__(reason)
        self.seconds: float = LEAST_WAIT
        with suppress(KeyError, urllib3.exceptions.InvalidHeader):
            self.seconds = max(urllib3.Retry().parse_retry_after(response.headers["Retry-After"]), at_least)


class Client:
    """One client's requests, from any thread. A wait that one thread is told of holds back all of them."""

    def __init__(self, contact: str | None, rate: int = RATE) -> None:
        self.sent: Counter[str] = Counter()  # by address
        self._contact = contact
        self._session = requests.Session()
        named = f" ({quote(contact, safe=string.punctuation + ' ')})" if contact else ""
        self._session.headers["User-Agent"] = f"hyperred/{VERSION}{named} requests/{requests.__version__}"
        self._recent: deque[float] = deque([float("-inf")] * rate, maxlen=rate)
        self._not_before = 0.0
        self._turn = threading.Lock()
        self._answering: set[str] = set()
        self._closed = False

    def close(self) -> None:
        self._closed = True
        self._session.close()

    def require_open(self) -> None:
        """End a thread whose work was abandoned, after an interruption or another thread's failure."""
        if self._closed:
            raise BuildError("The client was closed.")

    def send(self, url: str, method: str = "GET", **options: Any) -> requests.Response:
        """Send one request in its turn. What comes back is a success or a 404."""
        with self._turn:
            self._wait_for_turn()
            self.require_open()
            self._recent.append(time.monotonic())
            self.sent[url] += 1
        response = self._session.request(method, url, timeout=_TIMEOUTS, **options)
        if response.ok or response.status_code == 404:
            return response
        with response:
            explained = _explanation(response) if response.status_code in (403, 429) else ""
        status = f"HTTP {response.status_code} {response.reason}{explained}"
        if response.status_code == 429 or (response.status_code == 503 and "Retry-After" in response.headers):
            raise Busy(status, response)
        if response.status_code >= 500:
            raise Failure(status)
        raise BuildError(f"{url} refused the request with {status}.{self._advice(response.status_code)}")

    def retrying(self, url: str, attempt: Callable[[], T]) -> T:
        """Repeat an attempt while the server is busy, and a few times if it fails."""
        host = urlsplit(url).netloc
        waited = 0.0
        while True:
            try:
                result = with_backoff(attempt, _RETRIES if host in self._answering else _RETRIES_AT_FIRST, 0.25)
            except Busy as busy:
                waited += busy.seconds
                if waited > PATIENCE:
                    raise BuildError(f"{url} is too busy ({busy}). Run the same command later to resume.") from None
                console.print(f"{host} asks for a wait of {busy.seconds:.0f} s ({busy})")
                self._not_before = max(self._not_before, time.monotonic() + busy.seconds)
            except (Failure, *TRANSPORT_ERRORS) as error:
                raise BuildError(
                    f"Cannot get an answer from {url}: {_first_cause(error)}. "
                    "Check the address and the network, then run the same command to resume."
                ) from None
            else:
                self._answering.add(host)
                return result

    def _wait_for_turn(self) -> None:
        """Sleep until the rate limit allows a request, and any wait that a server asked for is over."""
        while True:
            wait = max(self._not_before, self._recent[0] + 60) - time.monotonic()
            if wait <= 0:
                return
            time.sleep(wait)

    def _advice(self, status: int) -> str:
        if status != 403:
            return ""
        if self._contact:
            return " A contact was sent, so this network may be blocked."
        return " Wikimedia refuses clients that give no contact: pass your email address or URL with --contact."


def allowed_rate(addresses: Iterable[str], contact: str | None) -> int:
    """Return the requests a minute to keep to. Only Wikimedia's own servers allow fewer without a contact."""
    hosts = [urlsplit(address).hostname or "" for address in addresses]
    is_wikimedia = any(host.endswith((".wikipedia.org", ".wikidata.org")) for host in hosts)
    return RATE_WITHOUT_CONTACT if is_wikimedia and not contact else RATE


def concurrently(work: Callable[[T], R], inputs: Iterable[T]) -> Iterator[R]:
    """Yield the results as they come. This pool, unlike an executor, lets Ctrl-C end the process in mid-request."""
    with ThreadPool(CONNECTIONS) as pool:
        yield from pool.imap_unordered(work, inputs)


def _explanation(response: requests.Response) -> str:
    """Quote a refusal's own words. Wikimedia's tell which of its limits was met, and whom to write to."""
    page = next(response.iter_content(_EXPLANATION_BYTES), b"").decode(errors="replace")
    text = " ".join(html.unescape(_MARKUP.sub(" ", page)).split())
    return f": {text[:_EXPLANATION_SHOWN]!r}" if text else ""


def _first_cause(error: BaseException) -> str:
    """Return "Connection refused" rather than the three exceptions that wrap it."""
    while not isinstance(error, Failure):
        cause = error.__cause__ or error.__context__
        if cause is None:
            break
        error = cause
    return getattr(error, "strerror", None) or str(error)
