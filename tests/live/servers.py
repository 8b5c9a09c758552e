"""Loopback stand-ins for the action API, `wbgetentities` and a dump mirror, with faults to inject."""

import hashlib
import json
import re
import threading
from collections import deque
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

from hyperred_build.engine.manifest import Counts
from hyperred_build.wikimedia.dumps.cuts import segments
from hyperred_build.wikimedia.dumps.files import WIKIDATA, WIKIPEDIA
from hyperred_build.wikimedia.wikipedia import pages as wikipedia


class Request(NamedTuple):
    method: str
    path: str
    parameters: dict
    headers: dict


class Reply(NamedTuple):
    body: bytes | dict = b""
    status: int = 200
    headers: tuple = ()
    cut_after: int | None = None  # bytes of the body, after which the connection drops


def error(code, info="", headers=()):
    return Reply({"error": {"code": code, "info": info}, "servedby": "loopback"}, headers=headers)


LAG = error("maxlag", "Waiting for all: 7 seconds lagged.", [("Retry-After", "1")])
QUERY_SERVICE_LAG = Reply({"error": {"code": "maxlag", "info": "Waiting for wdqs1", "type": "wikibase-queryservice"}})
TOO_MANY = Reply(b"Too many requests", 429, [("Retry-After", "17")])
DROPPED = Reply(b'{"batchcomplete": true, "query": {}}', cut_after=9)


class Server:
    """`faults` are replies to give in place of the next ones. None among them lets a request through."""

    def __init__(self):
        self.requests = []
        self.faults = deque()

    def respond(self, request):
        self.requests.append(request)
        fault = None
        with suppress(IndexError):
            fault = self.faults.popleft()
        return fault or self.answer(request)

    @contextmanager
    def running(server):
        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                url = urlsplit(self.path)
                reply = server.respond(Request(self.command, url.path, dict(parse_qsl(url.query)), dict(self.headers)))
                body = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
                with suppress(ConnectionError):
                    self.send_response(414 if len(self.path) > 8192 else reply.status)
                    for header in [*reply.headers, ("Content-Length", len(body))]:
                        self.send_header(*header)
                    self.end_headers()
                    self.wfile.write(body[: reply.cut_after] if self.command == "GET" else b"")

            do_HEAD = do_GET

            def log_message(self, *_): ...

        with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as listener:
            server.address = f"http://127.0.0.1:{listener.server_port}"
            threading.Thread(target=listener.serve_forever, args=[0.01], daemon=True).start()
            try:
                yield server
            finally:
                listener.shutdown()


class Wikimedia(Server):
    """Both APIs over the pages and entities of dumps, in format version 2."""

    def __init__(self):
        super().__init__()
        self.categories = {}
        self.reply_size = 500  # the most texts, members or entities in one reply
        self.merged = {}
        self.wants_contact = False

    def load(self, wikipedia_dump, *wikidata_dumps):
        parts = segments(wikipedia_dump, WIKIPEDIA)
        self.pages = {page.title: page for part in parts for page in wikipedia.read_pages(part, Counts())}
        lines = (
            line for path in wikidata_dumps for part in segments(path, WIKIDATA) for line, _ in part.records(b"\n")
        )
        entities = [json.loads(line) for raw in lines if (line := raw.strip(b"[], \r"))]
        self.entities = {entity["id"]: entity for entity in entities}
        self.sitelinks = {
            link["title"]: entity["id"]
            for entity in entities
            if (link := (entity.get("sitelinks") or {}).get("enwiki"))
        }

    @property
    def settings(self):
        return {
            "wikipedia_api": f"{self.address}/wikipedia/api.php",
            "wikidata_api": f"{self.address}/wikidata/api.php",
        }

    def asked(self, containing):
        """The titles and ids in the requests that have a parameter with this in its value."""
        sent = [request.parameters for request in self.requests]
        matching = [each for each in sent if any(containing in value for value in each.values())]
        return sorted(key for each in matching for key in (each.get("titles") or each["ids"]).split("|"))

    def answer(self, request):
        given = request.parameters
        if self.wants_contact and not re.search(r"\S@\S|https?://", request.headers["User-Agent"]):
            return Reply(b"Please set a user-agent and respect our robot policy.", 403)
        if not request.path.endswith("api.php") or (given["format"], given["formatversion"]) != ("json", "2"):
            return Reply(b"<!DOCTYPE html><title>Main Page</title>")
        keys = (given.get("titles") or given.get("ids", "")).split("|")
        if len(keys) > 50:
            return error("toomanyvalues", "Too many values supplied. The limit is 50.")
        if given["action"] == "query":
            return Reply(self.members(given) if "list" in given else self.query(keys, given))
        if "wikidata" not in request.path:
            return error("badvalue", 'Unrecognized value for parameter "action": wbgetentities.')
        if "ids" in given and not all(re.fullmatch(r"[QP][1-9]\d*", key) for key in keys):
            return error("no-such-entity", "Could not find such an entity")
        return Reply(self.get_entities(keys, given))

    def members(self, given):
        members = self.categories.get(given["cmtitle"], [])
        start = int(given.get("cmcontinue", "page|0").removeprefix("page|"))
        stop = start + min(self.reply_size, int(given.get("cmlimit", 10)))
        listed = [{"pageid": 1, "ns": namespace(title), "title": title} for title in members[start:stop]]
        more = {"continue": {"cmcontinue": f"page|{stop}", "continue": "-||"}} if stop < len(members) else {}
        return {"batchcomplete": True, **more, "query": {"categorymembers": listed}}

    def query(self, titles, given):
        normal = {title: (title[0].upper() + title[1:]).replace("_", " ") for title in titles}
        redirects, found = {}, set()
        for title in normal.values():
            trail = set()
            while "redirects" in given and title in self.pages and self.pages[title].redirect and title not in trail:
                trail.add(title)
                redirects[title] = title = self.pages[title].redirect
            found |= {title} - trail
        start = int(given.get("rvcontinue", 0))
        stop = start + (self.reply_size if "content" in given.get("rvprop", "") else 50)
        pages = [self.page(title, given, start <= place < stop) for place, title in enumerate(sorted(found))]
        parts = {
            "normalized": [{"fromencoded": False, "from": old, "to": new} for old, new in normal.items() if old != new],
            "redirects": [{"from": old, "to": new} for old, new in redirects.items()],
            "pages": pages,
        }
        more = {"continue": {"rvcontinue": str(stop), "continue": "||pageprops"}}
        query = {name: part for name, part in parts.items() if part}
        return {**(more if stop < len(pages) else {"batchcomplete": True}), "query": query}

    def page(self, title, given, has_room):
        if re.search("%[0-9A-F]{2}", title):
            return {"title": title, "invalidreason": "It contains invalid characters.", "invalid": True}
        if title not in self.pages:
            return {"ns": namespace(title), "title": title, "missing": True}
        page = self.pages[title]
        shown = {"pageid": page.page_id, "ns": namespace(title), "title": title}
        if "pageprops" in given.get("prop", "") and "continue" not in given and "{{disambiguation" in page.wikitext:
            shown["pageprops"] = {"disambiguation": ""}
        if "revisions" in given.get("prop", "") and has_room:
            shown["revisions"] = [{"revid": page.revision_id, "parentid": 0}]
            if "content" in given["rvprop"]:
                text = re.split(r"(?m)^==.*==[ \t]*$", page.wikitext)[0] if "rvsection" in given else page.wikitext
                main = {"contentmodel": "wikitext", "contentformat": "text/x-wiki", "content": text.rstrip()}
                shown["revisions"][0]["slots"] = {"main": main}
        return shown

    def get_entities(self, keys, given):
        entities = {}
        for place, key in enumerate(keys, start=1):
            if "titles" in given and key not in self.sitelinks:
                entities[f"-{place}"] = {"site": "enwiki", "title": key, "missing": ""}
                continue
            key = self.sitelinks[key] if "titles" in given else key
            entity = self.entities.get(self.merged.get(key, key))
            entities[key] = self.entity(entity, given) if entity else {"id": key, "missing": ""}
            if key in self.merged:
                entities[key]["redirects"] = {"from": key, "to": self.merged[key]}
        if len(entities) > self.reply_size:
            warnings = {"result": {"warnings": "This result was truncated because it would otherwise be too large."}}
            return {"warnings": warnings, "entities": dict(list(entities.items())[: self.reply_size])}
        return {"entities": entities, "success": 1}

    def entity(self, entity, given):
        revision = int(hashlib.sha256(json.dumps(entity).encode()).hexdigest()[:8], 16)
        shown = {"type": entity["type"], "id": entity["id"]}
        filters = [*given["languages"].split("|"), given["sitefilter"]]
        for name in given["props"].split("|"):
            parts = (entity.get(name) or {}).items()
            part = {key: value for key, value in parts if name == "claims" or key in filters}
            shown |= {"lastrevid": revision} if name == "info" else {name: part}
        return shown


def namespace(title):
    return {"Category": 14, "Template": 10}.get(title.partition(":")[0], 0)


class DumpMirror(Server):
    """Files by path, with folder listings and ranges."""

    def __init__(self):
        super().__init__()
        self.files = {}
        self.cut_after = None
        self.takes_ranges = True
        self.broken = set()  # paths that can be sized but not fetched

    def answer(self, request):
        path = request.path[1:]
        if path in self.files:
            if path in self.broken and request.method == "GET":
                return Reply(status=500)
            start = int(request.headers.get("Range", "bytes=0-")[6:-1]) * self.takes_ranges
            cut_after = self.cut_after if path.endswith((".gz", ".bz2")) else None
            return Reply(self.files[path][start:], 206 if start else 200, cut_after=cut_after)
        names = {file.removeprefix(path).split("/")[0] for file in self.files if file.startswith(path)}
        listing = "".join(f'<a href="{name}/">{name}/</a>\n' for name in ["..", "latest", *sorted(names)])
        return Reply(listing.encode()) if names else Reply(status=404)

    def publish_multistream(self, day, contents, status="done", job="articlesmultistreamdumprecombine"):
        files = {f"enwiki-{day}-pages-articles-multistream{ending}": data for ending, data in contents.items()}
        described = {name: {"size": len(data), "sha1": hashlib.sha1(data).hexdigest()} for name, data in files.items()}
        earlier = json.loads(self.files.get(f"enwiki/{day}/dumpstatus.json", '{"jobs": {}}'))["jobs"]
        jobs = earlier | {job: {"status": status, "files": described}, "abstractsdump": {"status": "skipped"}}
        self._publish(f"enwiki/{day}", files | {"dumpstatus.json": json.dumps({"jobs": jobs}).encode()})

    def publish_shards(self, day, shards, is_complete=True):
        files = {f"enwiki-{day}-p{number}0p{number}9.xml.bz2": data for number, data in enumerate(shards, start=1)}
        sums = {"SHA256SUMS": checksums("sha256", files)} if is_complete else {}
        self._publish(f"other/mediawiki_content_current/enwiki/{day}/xml/bzip2", files | sums)

    def publish_wikidata(self, day, data, ending="all.json.gz", folder="wikidatawiki/entities", folder_day=None):
        files = {f"wikidata-{day}-{ending}": data}
        self._publish(
            f"{folder}/{folder_day or day}", files | {f"wikidata-{day}-sha1sums.txt": checksums("sha1", files)}
        )

    def _publish(self, folder, files):
        self.files |= {f"{folder}/{name}": data for name, data in files.items()}


def checksums(algorithm, files):
    return "".join(f"{hashlib.new(algorithm, data).hexdigest()}  {name}\n" for name, data in files.items()).encode()
