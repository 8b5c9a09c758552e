"""Prefect's API and UI, with the retries that its UI lacks.

A submission reads and then writes in one transaction. If another has written in between, as the runner and the server's
own services do every few seconds, SQLite fails it at once, whatever its timeout. Prefect answers 503, and leaves it to
the client to try again. Its Python client does, and its UI does not.
"""

from collections import deque
from dataclasses import dataclass

from fastapi import FastAPI
from prefect.server.api import server
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from tenacity import AsyncRetrying, retry_if_exception, stop_after_delay, wait_random_exponential

_PATIENCE_SECONDS = 30


def create_app() -> FastAPI:
    app = server.create_app(final=True)
    app.api_app.add_middleware(RetryMiddleware)  # type: ignore[attr-defined]
    return app


@dataclass
class RetryMiddleware:
    """Handles a request again when it fails with an error that Prefect would ask the client to retry."""

    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        received: list[Message] = []
        to_replay: deque[Message] = deque()
        has_answered = False

        async def receive_again() -> Message:
            if to_replay:
                return to_replay.popleft()
            received.append(await receive())
            return received[-1]

        async def answer(message: Message) -> None:
            nonlocal has_answered
            has_answered = True
            await send(message)

        def can_retry(error: BaseException) -> bool:
            return not has_answered and isinstance(error, Exception) and server.is_client_retryable_exception(error)

        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        async for attempt in AsyncRetrying(
            retry=retry_if_exception(can_retry),
            wait=wait_random_exponential(0.05, max=1),
            stop=stop_after_delay(_PATIENCE_SECONDS),
            reraise=True,
        ):
            with attempt:
                to_replay = deque(received)
                await self.app(dict(scope), receive_again, answer)  # a copy, since routing changes it
