import gzip
import json
from collections import Counter
from contextlib import closing
from urllib.parse import quote_plus

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hyperred_build.engine.errors import BuildError
from hyperred_build.wikimedia.contact import usable_contact
from hyperred_build.wikimedia.live.api import EVERYTHING, Api, batches
from hyperred_build.wikimedia.web import PATIENCE, Client, allowed_rate
from hyperred_build.wikimedia.wikidata.entities import decode_entity, entity_rows
from tests.live.servers import LAG, QUERY_SERVICE_LAG, TOO_MANY, Reply


@pytest.fixture
def api(wikimedia):
    with closing(Client("Åda <ada@example.org>\n")) as client:
        yield Api(client, wikimedia.settings["wikidata_api"])


@pytest.fixture
def recorded(shared_data):
    return shared_data / "recorded/mediawiki"


@pytest.mark.parametrize(("fault", "seconds"), [(LAG, 5), (TOO_MANY, 17), (Reply(status=429), 5)])
def test_a_busy_server_is_waited_for(api, wikimedia, clock, fault, seconds):
    wikimedia.faults.extend([fault, fault])
    api.listings(['{"cmtitle": "Category:X"}'])
    assert (clock.waited, len(wikimedia.requests)) == (2 * seconds, 3)


def test_only_the_query_services_lag_is_answered_by_leaving_maxlag_out(api, wikimedia, clock):
    wikimedia.faults.extend([QUERY_SERVICE_LAG, None, LAG])
    for _ in range(2):
        api.listings(['{"cmtitle": "Category:X"}'])
    assert [request.parameters.get("maxlag") for request in wikimedia.requests] == ["5", None, "5", "5"]
    assert clock.waited == 5


def test_a_refusals_own_explanation_is_passed_on(api, wikimedia, capsys):
    page = b"<html><style>p > a {}</style><p>Your bot is too <b>fast</b>.\x1b[2J Write to us &amp; wait.</p></html>"
    wikimedia.faults.extend([Reply(page, 429, [("Retry-After", "500")])] * 2)
    with pytest.raises(BuildError, match=r"HTTP 429 Too Many Requests: 'Your bot is too fast .* us & wait\.'"):
        api.redirects(["X"])
    printed = capsys.readouterr().err
    assert "Your bot is too fast" in printed and "\x1b" not in printed


@pytest.mark.parametrize(
    "contact",
    ["Åda <ada@orby.ac.uk>", "https://github.com/ada", "[[User:Ada Vey]]", "wikipedia:en; User:Ada", "a@examples.org"],
)
def test_a_contact_that_wikimedia_recognises_is_sent(contact):
    assert usable_contact(contact) == contact


@pytest.mark.parametrize(
    ("contact", "reason"),
    [
        *((each, "placeholder") for each in ["you@example.org", "https://www.Example.co.uk/bot", "ada@orby.test"]),
        *((each, "placeholder") for each in ["your.email@gmail.com", "<ada@yourdomain.com>"]),
        *((each, "not an email") for each in ["YOUR_EMAIL", "Ada Vey", "ada@orby", "github.com/ada"]),
        ("a" * 100_000, "over 200"),
    ],
    ids=lambda value: value[:30],
)
def test_any_other_contact_counts_as_none(contact, reason, capsys):
    assert usable_contact(contact) is None
    assert reason in capsys.readouterr().err


def test_waiting_is_bounded(api, wikimedia, clock):
    wikimedia.faults.extend([TOO_MANY] * 99)
    with pytest.raises(BuildError, match="too busy"):
        api.redirects(["X"])
    assert clock.waited <= PATIENCE


def test_no_minute_has_more_requests_than_the_rate(wikimedia, clock):
    times = []
    with closing(Client(None, rate=4)) as client:
        for _ in range(9):
            client.send(wikimedia.address)
            times.append(clock.waited)
    assert times == [0] * 4 + [60] * 4 + [120]


def test_the_rate_depends_on_a_contact():
    assert allowed_rate(["https://en.wikipedia.org/w/api.php"], None) == 10
    assert allowed_rate(["https://en.wikipedia.org/w/api.php"], "ada@example.org") == 200


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.lists(st.text(min_size=1, max_size=60), max_size=20), st.integers(1, 12))
def test_batches_keep_every_key_and_fit_a_request(keys, copies):
    grouped = list(batches(keys * copies))
    assert [key for batch in grouped for key in batch] == keys * copies
    assert all(0 < len(batch) <= 50 and len(quote_plus("|".join(batch))) < 7000 for batch in grouped)


@pytest.mark.parametrize("name", ["Q6-Q42-P31", "Q1", "Q32063953", "Douglas-Adams"])
def test_real_entities_keep_all_that_the_reader_takes(api, wikimedia, recorded, name):
    reply = (recorded / f"wbgetentities-{name}.json").read_bytes()
    entities = json.loads(reply)["entities"]
    wikimedia.faults.append(Reply(reply))
    for key, answer in api.entities(list(entities), props=EVERYTHING).items():
        if "missing" in entities[key]:
            assert not answer.body
        else:
            kept, whole = decode_entity(answer.body), decode_entity(json.dumps(entities[key]))
            assert list(entity_rows(kept, Counter())) == list(entity_rows(whole, Counter()))
            assert answer.revision_id == entities[key].get("lastrevid", 0)


def test_real_refusals(api, wikimedia, recorded, clock):
    names = ["error-maxlag-full", "error-maxlag", "wbgetentities-1234567890-missing", "wbgetentities-bogus"]
    wikimedia.faults.extend(Reply((recorded / f"{name}.json").read_bytes()) for name in names)
    assert api.entities(["1234567890"], props=EVERYTHING, by_title=True) == {"1234567890": (0, b"")}
    assert clock.waited == 5  # the first is the query service's
    with pytest.raises(BuildError, match="no-such-entity"):
        api.entities(["bogus"], props=EVERYTHING)


def test_real_listings_and_redirects(api, wikimedia, recorded):
    replies = [json.loads(line) for line in gzip.decompress((recorded / "wptools.jsonl.gz").read_bytes()).splitlines()]
    listing, redirect = (next(r["body"] for r in replies if part in r["url"]) for part in ("BAFTA", "Adams%2C%20Doug"))
    without_random_page = {name: part for name, part in json.loads(redirect).items() if name != "continue"}
    wikimedia.faults.extend([Reply(listing.encode()), Reply(without_random_page)])
    members = json.loads(api.listings(["{}"])["{}"].body)
    assert members["members"] == [{"ns": 0, "title": "Allison Abbate"}]
    assert members["continuation"].keys() == {"cmcontinue", "continue"}
    assert json.loads(api.redirects(["Adams, Douglas"])["Adams, Douglas"].body) == ["Douglas Adams"]
