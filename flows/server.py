"""`hyperred serve`: a Prefect server on loopback, and a runner for the deployments."""

import asyncio
import multiprocessing
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing import resource_tracker
from multiprocessing.process import BaseProcess
from pathlib import Path

from hyperred_build.engine.errors import BuildError

HOST = "127.0.0.1"
_STARTUP_SECONDS, _SHUTDOWN_SECONDS = 180, 10


def serve_on_loopback(port: int) -> None:
    _require_free(port)
    address = f"http://{HOST}:{port}"
    # Prefect reads its settings when it is first imported, here and in the processes that it starts.
    os.environ["PREFECT_API_URL"] = f"{address}/api"
    for setting in ("PREFECT_SERVER_ANALYTICS_ENABLED", "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT"):
        os.environ.setdefault(setting, "false")
    _turn_ctrl_c_into_sigterm()
    with _prefect_server(port):
        serve_deployments(
            f"Prefect's UI is at {address}. To build the sample, run this in another terminal:\n\n"
            f"  PREFECT_API_URL={address}/api prefect deployment run build-hyperred/build-hyperred --watch\n\n"
            f"Relative paths start from {Path.cwd()}. Ctrl-C stops the server."
        )


def serve_deployments(greeting: str = "Serving the deployments.") -> None:
    """Register each flow as a deployment of the same name, and run what is submitted until interrupted."""
    from prefect.runner import Runner
    from prefect.types.entrypoint import EntrypointType

    from hyperred.flows.build import build_hyperred, extract_hyperred, nary_hyperred, train_cubere

    runner = Runner(name="hyperred", query_seconds=2, pause_on_shutdown=False)
    for flow in (build_hyperred, extract_hyperred, nary_hyperred, train_cubere):
        runner.add_flow(flow, name=flow.name, entrypoint_type=EntrypointType.MODULE_PATH)
    print(greeting, flush=True)
    with suppress(KeyboardInterrupt, asyncio.CancelledError):
        asyncio.run(runner.start())


def _turn_ctrl_c_into_sigterm() -> None:
    """Have this process alone hear of Ctrl-C, as the signal at which Prefect's runner cancels its runs and stops.

    A terminal sends it to every run and worker too, each of which would print a traceback. They inherit the block.
    """

    def wait() -> None:
        signal.sigwait({signal.SIGINT})
        print("\nStopping. Runs are cancelled, and resume when they are submitted again.", file=sys.stderr)
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)

    resource_tracker.ensure_running()  # which would lift the block if it started later
    signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # until the runner starts
    threading.Thread(target=wait, daemon=True).start()


def _require_free(port: int) -> None:
    try:
        socket.create_server((HOST, port)).close()
    except (OSError, OverflowError) as error:
        raise BuildError(f"Port {port} cannot be used ({error}). Choose another with --port.") from None


@contextmanager
def _prefect_server(port: int) -> Iterator[None]:
    print("Starting Prefect's server...", file=sys.stderr)
    server = multiprocessing.get_context("spawn").Process(target=_run_server, args=[port])
    server.start()
    try:
        _wait_until_healthy(server)
        yield
    finally:
        server.terminate()
        server.join(_SHUTDOWN_SECONDS)
        server.kill()


def _run_server(port: int) -> None:
    """Run outside the process group, so that a signal to all of it leaves the server there to record the runs' end."""
    import uvicorn

    from hyperred_build.engine.executors import exit_with_parent

    os.setsid()
    exit_with_parent()
    uvicorn.run("hyperred.flows.app:create_app", factory=True, host=HOST, port=port, log_level="warning")


def _wait_until_healthy(server: BaseProcess) -> None:
    from prefect import get_client

    deadline = time.monotonic() + _STARTUP_SECONDS
    while server.is_alive() and time.monotonic() < deadline:
        with get_client(sync_client=True) as client:
            if client.api_healthcheck() is None:
                return
        time.sleep(0.5)
    raise BuildError("Prefect's server did not start. Its own messages are above.")


if __name__ == "__main__":
    serve_deployments()
