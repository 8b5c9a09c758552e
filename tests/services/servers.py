"""Stand-ins for Spotlight and CoreNLP on loopback, which read requests as the real ones do."""

import json
import re
import socket
import struct
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, quote, unquote_plus, urlsplit

import pytest

RESET = object()
"""In place of a reply: drop the connection."""


def hosts_listening(url):
    """Return the addresses, as Linux's table of sockets writes them, on which something listens at a URL's port."""
    if not Path("/proc/net/tcp").exists():
        pytest.skip("reads Linux's table of sockets")
    rows = [line.split() for table in Path("/proc/net").glob("tcp*") for line in table.read_text().splitlines()]
    port = f":{urlsplit(url).port:04X}"
    return {row[1].partition(":")[0][-8:] for row in rows if row[3] == "0A" and row[1].endswith(port)}


class Loopback(ThreadingHTTPServer):
    """Answers with `reply(request)`: RESET, a status and a body, or JSON."""

    def __init__(self, port=0):
        super().__init__(("127.0.0.1", port), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()

    def __exit__(self, *_):
        self.stop()

    def handle_error(self, request, client_address):
        """A client that has timed out is gone before its reply is written."""


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        reply = self.server.reply(self)
        if reply is RESET:
            self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            self.connection.close()
            return
        status, body = reply if isinstance(reply, tuple) else (200, json.dumps(reply).encode())
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST

    def log_message(self, *_):
        pass


class Service(Loopback):
    """`fault(text)` may return a reply in place of the right one."""

    def __init__(self, port=0):
        super().__init__(port)
        self.texts = []
        self.fault = lambda text: None

    def reply(self, request):
        text = self.read(request)
        if text is None:
            return 404, b"Not found"
        self.texts.append(text)
        return self.fault(text) or self.annotate(text)

    def asked(self, words):
        return sum(words in text for text in self.texts)


class FakeSpotlight(Service):
    """Links each occurrence of the words in `titles`."""

    def __init__(self, port=0):
        super().__init__(port)
        self.titles = {}

    def read(self, request):
        if (request.command, request.path, request.headers["Accept"]) == ("POST", "/rest/annotate", "application/json"):
            return parse_qs(request.body)["text"][0]
        return None

    def annotate(self, text):
        text = text.replace("’", "'")
        resources = [
            {
                "@URI": "http://dbpedia.org/resource/" + quote(title.replace(" ", "_"), safe="/+"),
                "@surfaceForm": found[0],
                "@offset": str(len(text[: found.start()].encode("utf-16-le")) // 2),
            }
            for words, title in self.titles.items()
            for found in re.finditer(words, text)
        ]
        return {"@text": text} | ({"Resources": resources} if resources else {})


class FakeCoreNLP(Service):
    """Puts every occurrence of the tokens in `chained` in one chain."""

    chained = "Vey.*|[Ss]he|her"

    def read(self, request):
        properties = json.loads(parse_qs(urlsplit(request.path).query).get("properties", ["{}"])[0])
        if properties.get("tokenize.whitespace") == properties.get("ssplit.eolonly") == "true":
            return (
                request.body if request.headers["Content-Type"].startswith("text/plain") else unquote_plus(request.body)
            )
        return None

    def annotate(self, text):
        sentences = [line.split() for line in text.splitlines()]
        chain = [
            {"sentNum": line, "startIndex": index, "headIndex": index, "endIndex": index + 1}
            for line, tokens in enumerate(sentences, start=1)
            for index, token in enumerate(tokens, start=1)
            if re.fullmatch(self.chained, token)
        ]
        tokens = [{"tokens": [{"word": word} for word in words]} for words in sentences]
        return {"sentences": tokens, "corefs": {"1": chain} if len(chain) > 1 else {}}
