import random
from datetime import date, timedelta

import pytest

from hyperred_build.own.graph.cells import Notation, Unclear

ENGLISH = Notation(decimal_mark="point")


@pytest.mark.parametrize(
    "form",
    [
        "%Y-%m-%d",
        "%Y/%m/%d",
        "%Y-%m-%d 00:00:00",
        "%Y-%m-%dT10:30:00Z",
        "%Y-%m-%d 00:00:00+00",
        "%Y-%m-%d 23:59:59.123456-03:30",
        "%Y-%m-%d 00:00:00 +0000 UTC",
        "%Y-%m-%d 10:30:00 CET",
        "%Y-%m-%d+01:00",
        "+%Y-%m-%dT00:00:00Z/11",
        "%d %B %Y",
        "%B %d, %Y",
        "%d-%b-%Y",
        "%a, %d %b %Y",
    ],
)
def test_a_day_is_read_however_it_is_written(form):
    chance = random.Random(form)
    for _ in range(50):
        day = date(1800, 1, 1) + timedelta(chance.randrange(90_000))
        for cell in (day.strftime(form), day.strftime(form).upper()):
            assert ENGLISH.read(cell)[:3] == ("time", day.isoformat(), 11), cell


@pytest.mark.parametrize(
    ("cell", "value"),
    {
        "25/11/2021": "2021-11-25",
        "11/25/2021 9:30 AM": "2021-11-25",
        "4.4.2020": "2020-04-04",
        "2020-04": "2020-04",
        "04/2020": "2020-04",
        "april 2020": "2020-04",
        "1960s": "196X",
        "2004-04-03T10:30:00+02:00[Europe/Paris]": "2004-04-03",
        "+1976-01-01T00:00:00Z/9": "1976",
        "+1976-05-01T00:00:00Z/10": "1976-05",
        "+1976-00-00T00:00:00Z/8": "197X",
        "-0044-03-15T00:00:00Z/11/J": "-0044-03-15",
        "44 BC": "-0044",
        "q3 2021": "2021-Q3",
        "2021-H1": "2021-H1",
        "FY2018-19": "2019-FY",
        "2022-FY-Q2": "2022-FY-Q2",
    }.items(),
)
def test_other_dates(cell, value):
    assert ENGLISH.read(cell)[:2] == ("time", value)


@pytest.mark.parametrize(
    ("cell", "amount", "unit"),
    [
        ("1,234", "1234", "any"),
        ("1.234", "1.234", "any"),
        ("1.234.567,5", "1234567.5", "any"),
        ("1,5", "1.5", "any"),
        ("48 200", "48200", "any"),
        ("-0.50", "-0.5", "any"),
        ("1.2E+07", "12000000", "any"),
        ("5 million", "5000000", "any"),
        ("$1,200.00", "1200", "Q4917"),
        ("(1,200)", "-1200", "any"),
        ("($1,200)", "-1200", "Q4917"),
        ("$(4.2) million", "-4200000", "Q4917"),
        ("$64MM", "64000000", "Q4917"),
        ("20mg", "20", "Q3241121"),
        ("5 mg/kg/day", "5", "milligram per kilogram per day"),
        ("12 km", "12", "Q828224"),
        ("51%", "51", "Q11229"),
    ],
)
def test_numbers(cell, amount, unit):
    assert ENGLISH.read(cell) == ("quantity", amount, None, None, unit)


@pytest.mark.parametrize("cell", ["3M", "7-Eleven", "10 Downing Street", "21st Century Fox", "Q42", "B-52", "1.2.3"])
def test_a_name_with_digits_is_a_name(cell):
    assert ENGLISH.read(cell) is None


@pytest.mark.parametrize(
    ("cell", "cause"),
    [("03/04/2020", "--date-order"), ("3-Apr-20", "century"), ("31/02/2020", "calendar"), ("1.234", "--decimal-mark")],
)
def test_what_can_be_read_in_two_ways_or_in_none_is_refused(cell, cause):
    with pytest.raises(Unclear, match=cause):
        Notation().read(cell)


def test_a_period_claims_no_finer_precision_than_a_year():
    assert {ENGLISH.read(cell)[2] for cell in ("Q3 2021", "Q2 FY22", "FY2019")} == {9}


def test_the_settings_decide():
    assert Notation("day-first").read("03/04/2020")[1] == "2020-04-03"
    assert Notation("month-first").read("03/04/2020")[1] == "2020-03-04"
    assert Notation(decimal_mark="comma").read("1.234")[1] == "1234"
