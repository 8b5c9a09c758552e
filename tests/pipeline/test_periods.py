"""Quarters, halves, fiscal years and doses, from the words to the formats that extraction writes."""

import duckdb
import pytest

from hyperred.extraction.formats import edits, quickstatements, rdf
from hyperred_build.engine.database import sql
from hyperred_build.engine.errors import Skip
from hyperred_build.english.units import MUST_BE_WRITTEN, ONE
from hyperred_build.mentions.amounts import likely_units
from hyperred_build.mentions.literals import dates_and_numbers
from hyperred_build.own.graph.cells import Notation

WORDINGS = {
    "2021-Q3": ["Q3 2021", "Q3'21", "3Q21", "2021-Q3", "2021Q3", "third quarter of 2021", "2021 third-quarter"],
    "2018-Q4": ["fourth quarter of 2018", "last quarter of 2018", "4th quarter, 2018"],
    "2019-H1": ["H1 2019", "1H19", "first half of 2019"],
    "2019-FY": ["FY2019", "FY 19", "fiscal 2019", "2019 fiscal year", "FY2018–19", "2018/19 financial year"],
    "2022-FY-Q2": ["Q2FY22", "FY22 Q2", "second quarter of fiscal 2022", "fiscal 2022's second quarter", "Q2 2021/22"],
}


def times(text):
    return [mention.value for mention in dates_and_numbers(text) if mention.kind == "time"]


@pytest.fixture(scope="module")
def alignment():
    with duckdb.connect() as connection:
        connection.execute("SET VARIABLE units_to_write = ?", [MUST_BE_WRITTEN])
        connection.execute("SET VARIABLE no_unit = ?", [ONE])
        connection.execute(sql("align/macros"))
        yield connection


@pytest.mark.parametrize(("value", "wording"), [(value, wording) for value in WORDINGS for wording in WORDINGS[value]])
def test_a_period_is_one_mention(value, wording):
    text = f"Sales rose in the {wording}, as planned."
    assert [(text[found.start : found.stop], found.value) for found in dates_and_numbers(text)] == [(wording, value)]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("on December 31, 2018, 2019 and 2020", ["2018-12-31", "2019-12-31", "2020-12-31"]),
        ("as of February 29, 2020 and 2019", ["2020-02-29", "2019-02-28"]),
        ("elected on May 3, 1990 and 1994", ["1990-05-03", "1994"]),
        ("between March 31, 2001 and 2005", ["2001-03-31", "2005"]),
        ("the years ended June 30, 2019 and 2018", ["2019-06-30", "2019-FY", "2018-06-30", "2018-FY"]),
        ("the year ended February 1, 2020", ["2020-02-01"]),
        ("fiscal years 2017, 2018 and 2019", ["2017-FY", "2018-FY", "2019-FY"]),
        ("FY2015–19", ["2015-FY", "2019-FY"]),
        ("the first quarter of 2019 and 2018", ["2019-Q1", "2018-Q1"]),
        ("the first and second quarters of 2019", ["2019-Q1", "2019-Q2"]),
        ("2021-Q3, 2022-Q1", ["2021-Q3", "2022-Q1"]),
        ("the second half of 2003–04 season, and the 2009 H1N1 flu", ["2003", "2004", "2009"]),
    ],
)
def test_lists_of_dates_and_periods(text, values):
    assert times(text) == values


@pytest.mark.parametrize(
    ("wording", "cell", "aligns"),
    [
        ("the fourth quarter of 2018", "2018-12-31", True),
        ("the fourth quarter of 2018", "2018-03-31", False),
        ("the fourth quarter of 2018", "2019-12", False),
        ("the fourth quarter of 2018", "H2 2018", True),
        ("the fourth quarter of 2018", "Q3 2018", False),
        ("the fourth quarter of 2018", "2010s", True),
        ("July 2018", "Q3 2018", True),
        ("June 2018", "H2 2018", False),
        ("2018", "Q3 2018", True),
        ("fiscal 2019", "2019-06-30", False),
        ("fiscal 2019", "Q2 FY19", True),
        ("Q2FY19", "Q2 2019", False),
        ("Q2FY19", "Q2 FY2018", False),
        ("2019", "FY2019", True),
        ("the year ended June 30, 2019", "FY2019", True),
        ("20mg", "20 mg", True),
        ("20 mg per day", "20 mg", True),
        ("20 mg per day", "20 mg/d", True),
        ("20 mg/kg", "20 mg", False),
        ("20 µg", "20 mg", False),
        ("20 patients", "20 mg/kg", False),
    ],
)
def test_what_words_stand_for_a_cell(alignment, wording, cell, aligns):
    kind, value, _, _, unit = Notation(decimal_mark="point").read(cell)
    as_struct = "{kind: $1, value: $2, units: $3::VARCHAR[], rounds_from: 0, rounds_to: 0}"
    query = f"SELECT stands_for({as_struct}, $4, $5, $6::VARCHAR)"
    answers = [
        alignment.execute(query, [mention.kind, mention.value, list(mention.units), kind, value, unit]).fetchone()[0]
        for mention in dates_and_numbers(wording)
    ]
    assert any(answers) == aligns


def test_a_period_is_recent_only_if_all_its_days_are():
    with duckdb.connect() as connection:
        connection.execute(sql("select/macros"))
        query = "SELECT first_day(unnest(['2018-Q4', '2018-H2', '2019-FY-Q4', '2018-05', '196X']))"
        days = [day for (day,) in connection.execute(query).fetchall()]
    assert days == ["2018-10-01", "2018-07-01", "2018-01-01", "2018-05-01", "1960-01-01"]


def test_no_format_gives_a_period_days_that_it_may_not_have():
    assert [rdf._date(value).datatype.value.rpartition("#")[2] for value in ("2018-Q4", "2019-FY")] == ["string"] * 2
    assert not edits._is_before(edits._date("2018-12-31"), edits._date("2019-FY"))
    assert edits._is_before(edits._date("2018-Q4"), edits._date("2019"))
    with pytest.raises(Skip, match="fiscal year"):
        quickstatements._time("2019-FY")


def test_an_extracted_dose_has_its_whole_rate_as_its_unit():
    (dose,) = dates_and_numbers("5 mg/kg/day")
    assert likely_units(dose.units, "") == ["milligram per kilogram per day"]
