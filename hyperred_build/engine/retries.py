"""How a request is repeated, whether to Wikimedia or to a tagging service."""

import time
from collections.abc import Callable
from typing import TypeVar

import requests
import tenacity
import urllib3

TRANSPORT_ERRORS = (requests.RequestException, urllib3.exceptions.HTTPError)

T = TypeVar("T")


class Failure(Exception):
    """A request failed in a way that may not recur."""


def with_backoff(attempt: Callable[[], T], retries: int, first_wait: float) -> T:
    """Repeat an attempt that fails, after waits that double, and in the end raise its last error."""
    return tenacity.Retrying(
        retry=tenacity.retry_if_exception_type((Failure, *TRANSPORT_ERRORS)),
        stop=tenacity.stop_after_attempt(retries + 1),
        wait=tenacity.wait_exponential(first_wait),
        sleep=time.sleep,
        reraise=True,
    )(attempt)
