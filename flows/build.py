"""The flows behind the deployments. Each calls the API, with Prefect's log and its tasks."""

from collections.abc import Callable, Iterable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, TypeVar, cast

from prefect import Flow, flow, get_client, get_run_logger
from prefect.artifacts import create_markdown_artifact
from prefect.client.schemas.objects import State
from prefect.states import Failed
from pydantic import Field

import hyperred
from cubere.console import table
from hyperred import parameters, summary
from hyperred.errors import as_public_error
from hyperred.extraction.run import Extracted
from hyperred.flows.parameters import from_form, takes_settings
from hyperred.flows.tasks import task_runs
from hyperred_build.nary.dataset import NaryReport
from hyperred_build.settings import SAMPLE_FOLDER, Settings

Result = TypeVar("Result")
Config = Annotated[Path | None, Field(description="A TOML file of settings, which the other parameters override.")]
FinishedBuild = Annotated[Path, Field(description="The folder of a finished build.")]


def _flow(name: str, fields: parameters.Fields) -> Callable[[Callable[..., Result]], Flow[..., Result | State[Any]]]:
    """Make a flow that has these settings as parameters, and that fails with a message rather than a traceback."""

    def decorate(function: Callable[..., Result]) -> Flow[..., Result | State[Any]]:
        @wraps(function)
        def explained(**given: Any) -> Result | State[Any]:
            try:
                with as_public_error():
                    return function(**{name: from_form(name, value, fields) for name, value in given.items()})
            except hyperred.Error as error:
                get_run_logger().error(str(error))
                return Failed(message=str(error), data=error)

        as_flow = flow(name=name, persist_result=False, validate_parameters=False)
        return as_flow(takes_settings(fields)(explained))

    return decorate


@_flow("build-hyperred", parameters.BUILD)
def build_hyperred(config: Config = None, **given: Any) -> hyperred.Build:
    """Build a dataset of hyper-relational facts. With no input, build the bundled sample. Any other needs `out`."""
    built = hyperred.build(config=config, or_sample=True, executors=task_runs, progress=get_run_logger().info, **given)
    parts = [*summary.of_build(built.report, built.out, _as_code), *built.notes, summary.stage_table(built.report)]
    _publish(parts, "hyperred-summary", "What the build kept and dropped")
    _publish_scores(built)
    return built


@_flow("train-cubere", {"out": parameters.BUILD["out"]} | parameters.TRAIN)
def train_cubere(config: Config = None, **given: Any) -> hyperred.Build:
    """Train an extractor on the finished build in `out`. With no parameters, that is the sample's."""
    out = Settings.load(config, out=given.pop("out", None)).out or SAMPLE_FOLDER
    built = hyperred.train(out, config=config, progress=get_run_logger().info, **given)
    _publish_scores(built)
    return built


@_flow("nary-hyperred", parameters.NARY)
def nary_hyperred(out: FinishedBuild, **given: Any) -> NaryReport:
    """Make a dataset of ternary facts from the finished build in `out`."""
    report = hyperred.nary(out, executors=task_runs, progress=get_run_logger().info, **given)
    _publish(summary.of_nary(report, hyperred.open(out).out, _as_code), "nary-summary", "The n-ary dataset's tuples")
    return report


@_flow("extract-hyperred", parameters.EXTRACT)
def extract_hyperred(**given: Any) -> Extracted:
    """Turn documents into linked statements with a trained model."""
    extracted = hyperred.extract(executors=task_runs, progress=get_run_logger().info, **given)
    _publish(summary.of_extraction(extracted, _as_code), "extract-summary", "What was extracted and left out")
    return extracted


def run_flow(chosen: Flow[..., Result | State[Any]], given: dict[str, Any]) -> Result:
    """Run a flow in this process, reporting to the server that PREFECT_API_URL names."""
    with get_client(sync_client=True) as client:
        if client.api_healthcheck():
            raise hyperred.Error(
                f"No Prefect server answers at {client.api_url}. "
                "Start one with `hyperred serve`, or build without PREFECT_API_URL."
            )
    state = cast(State[Result], chosen(**given, return_state=True))
    outcome = state.result(raise_on_failure=False)
    if not state.is_completed():
        raise outcome if isinstance(outcome, hyperred.Error) else hyperred.Error(state.message)
    return cast(Result, outcome)


def _publish_scores(built: hyperred.Build) -> None:
    training = built.report.training
    if training:
        _publish(summary.of_model(training, built.out, _as_code), "cubere-scores", "The trained model's scores")


def _publish(parts: Iterable[str | summary.Table], key: str, description: str) -> None:
    markdown = [part if isinstance(part, str) else table(part, markdown=True) for part in parts]
    get_run_logger().info(markdown[0])
    create_markdown_artifact("\n\n".join(markdown), key=key, description=description)


def _as_code(path: Path) -> str:
    return f"`{path}`"
