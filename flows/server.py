"""`hyperred serve`: a Prefect server on loopback, and a runner for the deployments."""

import asyncio
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from hyperred_build.errors import BuildError

HOST = "127.0.0.1"
DEFAULT_PORT = 4200
_STARTUP_SECONDS = 180


def serve_on_loopback(port: int) -> None:
    address = f"http://{HOST}:{port}"
    # Prefect reads its settings when it is first imported, here and in the processes that it starts.
    os.environ["PREFECT_API_URL"] = f"{address}/api"
    for setting in ("PREFECT_SERVER_ANALYTICS_ENABLED", "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT"):
        os.environ.setdefault(setting, "false")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with _prefect_server(port):
        elsewhere = "" if port == DEFAULT_PORT else f"  export PREFECT_API_URL={address}/api\n"
        serve_deployments(
            f"Prefect's UI is at {address}. In another terminal, from the project folder:\n\n"
            f"{elsewhere}  prefect deployment run build-hyperred --watch\n\n"
            f"Relative paths start from {Path.cwd()}. Ctrl-C stops the server."
        )


def serve_deployments(greeting: str = "Serving the deployments.") -> None:
    """Register each flow as a deployment of the same name, and run what is submitted until interrupted."""
    from prefect.runner import Runner
    from prefect.types.entrypoint import EntrypointType

    from flows.build import build_hyperred, nary_hyperred, train_cubere

    runner = Runner(name="hyperred", query_seconds=2, pause_on_shutdown=False)
    for flow in (build_hyperred, nary_hyperred, train_cubere):
        runner.add_flow(flow, name=flow.name, entrypoint_type=EntrypointType.MODULE_PATH)
    print(greeting, flush=True)
    with suppress(KeyboardInterrupt, asyncio.CancelledError):
        asyncio.run(runner.start())


@contextmanager
def _prefect_server(port: int) -> Iterator[None]:
    try:
        socket.create_server((HOST, port)).close()
    except (OSError, OverflowError) as error:
        raise BuildError(f"Port {port} cannot be used ({error}). Choose another with --port.") from None
    print("Starting Prefect's server...", file=sys.stderr)
    command = [sys.executable, "-m", "prefect", "server", "start", "--host", HOST, "--port", str(port)]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL) as server:
        try:
            _wait_until_healthy(server)
            yield
        finally:
            server.terminate()


def _wait_until_healthy(server: subprocess.Popen[bytes]) -> None:
    from prefect import get_client

    deadline = time.monotonic() + _STARTUP_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        with get_client(sync_client=True) as client:
            if client.api_healthcheck() is None:
                return
        time.sleep(0.5)
    raise BuildError("Prefect's server did not start. Its own messages are above.")


if __name__ == "__main__":
    serve_deployments()
