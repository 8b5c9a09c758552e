"""What a build says of itself to its readers: the dataset card and `report.html`."""

import re
from functools import cache
from pathlib import PurePath
from typing import Any

import jinja2

from cubere.theme import page_environment
from hyperred_build.dataset import statistics
from hyperred_build.dataset.cautions import cautions
from hyperred_build.dataset.credit import credit
from hyperred_build.dataset.funnel import FUNNEL_STAGES, explain, funnel
from hyperred_build.dataset.highlight import highlight
from hyperred_build.dataset.report import Report
from hyperred_build.engine.database import create_view, opened, sql
from hyperred_build.engine.tables import Tables
from hyperred_build.records.rows import counts_in_words
from hyperred_build.settings import Settings

EXAMPLES = 500
"""The most kept facts on the page, and the most dropped ones, so that it opens at once whatever the build's size."""

LABELS_LISTED = 200


def dataset_card(report: Report, rebuild_command: str, *, with_sections: bool) -> str:
    """Return the generated part of the card."""
    return _render("card.md", report, rebuild_command=rebuild_command, with_sections=with_sections)


def report_page(report: Report, tables: Tables) -> str:
    """Return the page. Its examples come from Parquet files, since a user may be holding the database's lock."""
    with opened() as connection:
        for name in ("aligned_facts", "articles", "lexicon"):
            create_view(connection, name, [file.path for file in tables.files[name]])
        examples = connection.sql(sql("publish/examples"), params={"most": EXAMPLES}).to_arrow_table().to_pylist()
    return _render(
        "report.html",
        report,
        examples=examples,
        funnel=funnel(report),
        explain=explain,
        cautions=list(cautions(report)),
        other_stages={name: counts for name, counts in report.stages.items() if name not in FUNNEL_STAGES},
    )


def shareable_settings(settings: dict[str, Any]) -> dict[str, str]:
    """Return the settings that have a value, worded for readers on other machines."""
    worded = {name: _shareable(value) for name, value in settings.items()}
    return {name: text for name, text in worded.items() if text}


def _render(template: str, report: Report, **context: Any) -> str:
    settings = Settings(**report.settings)
    context |= {"settings": settings, "shown": shareable_settings(report.settings), "credit": credit(report, settings)}
    return environment().get_template(template).render(report=report, **context)


@cache
def environment() -> jinja2.Environment:
    templates = page_environment("hyperred_build.dataset")
    templates.keep_trailing_newline = True
    templates.filters |= {"number": _number, "percent": "{:.0%}".format, "plain": _plain}
    templates.filters |= {"shareable": _shareable, "in_words": counts_in_words}
    templates.globals |= {"highlight": highlight, "statistics": statistics, "LABELS_LISTED": LABELS_LISTED}
    return templates


def _shareable(value: object) -> str:
    """Return a setting as text: a path by its last part, and an address, which may hold a password, not at all."""
    if isinstance(value, list):
        return ", ".join(map(_shareable, value))
    if isinstance(value, bool):
        return str(value).lower()
    text = "" if value is None or "://" in str(value) else str(value)
    return PurePath(text).name if PurePath(text).is_absolute() else text


def _number(value: float) -> str:
    return f"{value:,.2f}" if isinstance(value, float) else f"{value:,}"


def _plain(text: str) -> str:
    """Return a name escaped, so that it is not read as Markdown."""
    return re.sub(r"[\\`*_\[\]<>|&]", r"\\\g<0>", " ".join(text.split()))
