"""Stanford CoreNLP's server, the paper's coreference."""

import json
import time
from functools import cached_property
from multiprocessing.pool import ThreadPool

import msgspec

from cubere.console import console, duration
from hyperred_build.engine.errors import BuildError, Skip
from hyperred_build.engine.folder import BuildFolder
from hyperred_build.mentions.services.chains import Chains, Head, checked
from hyperred_build.mentions.services.server import Server

_PROPERTIES = {  # docker/corenlp/server.properties preloads the same
    "annotators": "tokenize,ssplit,pos,lemma,ner,depparse,coref",
    "tokenize.whitespace": "true",
    "ssplit.eolonly": "true",
    "coref.algorithm": "statistical",
    "ner.applyFineGrained": "false",
    "ner.useSUTime": "false",
}
_SERVER_SECONDS = 120
_TYPICAL_ARTICLE = "\n".join(
    [
        "Ada Vey ( 3 May 1901 – 9 June 1970 ) was an English chemist and the mayor of Orby from 1950 to 1956 .",
        "She studied under Tom Orr at the University of Leeds , where he had founded a school of dyeing .",
        "Her work on pigments won the Orby Prize in 1948 , and it is still used by the mills of the county .",
    ]
    * 3
)


class _CoreNLPMention(msgspec.Struct, rename="camel"):
    sent_num: int
    head_index: int


class _CoreNLPSentence(msgspec.Struct):
    tokens: list[msgspec.Raw]


class _CoreNLPReply(msgspec.Struct):
    sentences: list[_CoreNLPSentence]
    corefs: dict[str, list[_CoreNLPMention]]


class CoreNLP(Server[Chains]):
    name = "CoreNLP"
    options = _PROPERTIES
    answer_type = Chains
    timeout = _SERVER_SECONDS + 10
    how_to_start = "`make corenlp` or `docker compose up corenlp`, or name another address with --corenlp-url"
    memory = "8 GB"

    def request(self, text: str) -> Chains:
        properties = {**self.options, "outputFormat": "json", "timeout": str(_SERVER_SECONDS * 1000)}
        reply = self.post(
            self.url + "/",
            _CoreNLPReply,
            params={"properties": json.dumps(properties, separators=(",", ":"))},
            data=text.encode(),
            headers={"Content-Type": "text/plain; charset=utf-8"},  # or the body is URL-decoded
        )
        chains = [
            [Head(phrase.sent_num - 1, phrase.head_index - 1) for phrase in chain] for chain in reply.corefs.values()
        ]
        return checked(chains, [len(sentence.tokens) for sentence in reply.sentences], text)

    def prepare(self) -> None:
        super().prepare()
        console.print(f"CoreNLP takes about {duration(1000 * self._pace)} for 1,000 articles that could hold a fact.")

    def begin(self, folder: BuildFolder, documents: int) -> None:
        super().begin(folder, documents)
        needed = duration(documents * self._pace)
        console.print(f"CoreNLP needs about {needed} for {documents:,} articles, less any it has done.")

    @cached_property
    def _pace(self) -> float:
        """The seconds for an introduction of ordinary length, with as many requests open as a worker keeps."""
        started = time.monotonic()
        try:
            with ThreadPool(self.at_once) as pool:
                pool.map(self.ask, [_TYPICAL_ARTICLE] * self.at_once)
        except Skip as reason:
            raise BuildError(f"CoreNLP at {self.url} fails on an ordinary article: {reason}.") from None
        return (time.monotonic() - started) / self.at_once
