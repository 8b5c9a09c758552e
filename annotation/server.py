"""The review page's server."""

import socket
from collections.abc import Callable
from dataclasses import replace
from typing import Annotated

import uvicorn
from fastapi import APIRouter, Depends, FastAPI, HTTPException, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse

from hyperred.annotation.access import Access
from hyperred.annotation.figures import Summary
from hyperred.annotation.pages import SCRIPTS, render
from hyperred.annotation.review import Review
from hyperred.annotation.reviewer_view import Reviewer
from hyperred.annotation.tasks import annotator_name
from hyperred.annotation.views import Setup, Turn, Work
from hyperred_build.engine.errors import BuildError

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'unsafe-inline'; connect-src 'self'; img-src data:; "
    "frame-ancestors 'none'"
)


def _reviewer(name: str, adjudicates: bool = False) -> Reviewer:
    return Reviewer(annotator_name(name), adjudicates)


_Who = Annotated[Reviewer, Depends(_reviewer)]


def serve(review: Review, host: str, port: int, token: str | None, announce: Callable[[str], None]) -> None:
    """Announce the page's address, and serve it until interrupted."""
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise BuildError(f"Cannot listen on {host}, port {port} ({error}). Choose another --port or --host.") from None
    with listener:
        bound, port, *_ = listener.getsockname()
        access = Access.at(bound, token)
        server = uvicorn.Server(uvicorn.Config(create_app(review, access), log_level="warning"))
        announce(access.page_address(port))
        server.run([listener])


def create_app(review: Review, access: Access) -> FastAPI:
    """Return the server's app. The page and its scripts hold no data, so only the API is guarded."""
    app = FastAPI(openapi_url=None)
    app.include_router(_api(review, access))

    @app.get("/")
    def page() -> Response:
        return HTMLResponse(render("review.html"), headers={"Content-Security-Policy": _POLICY})

    @app.get("/{name}.js")
    def script(name: str) -> Response:
        if name not in SCRIPTS:
            raise HTTPException(404)
        return Response(render(f"{name}.js"), media_type="text/javascript")

    @app.exception_handler(BuildError)
    def explain(request: Request, error: BuildError) -> Response:
        return JSONResponse({"detail": str(error)}, 400)

    return app


def _api(review: Review, access: Access) -> APIRouter:
    def guard(request: Request) -> None:
        refusal = access.refusal(request.headers)
        if refusal:
            raise HTTPException(403, refusal)

    api = APIRouter(prefix="/api", dependencies=[Depends(guard)])

    @api.post("/setup")
    def setup() -> Setup:
        return review.setup()

    @api.post("/turn")
    def turn(reviewer: _Who, line: str | None = None, revisits: bool = False) -> Turn:
        return review.turn(reviewer, line, revisits=revisits)

    @api.post("/save")
    def save(reviewer: _Who, work: Work) -> Turn:
        changes = review.save(reviewer, work)
        return replace(review.turn(reviewer, work.line if changes.has_conflict else None), warning=changes.warning)

    @api.post("/figures")
    def figures(reviewer: _Who) -> Summary:
        return review.figures(reviewer)

    return api
