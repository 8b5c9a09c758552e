"""Stanza's neural coreference, which runs in the worker itself."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from hyperred_build.engine.errors import BuildError, Skip
from hyperred_build.english.rules import pattern
from hyperred_build.mentions.services.annotator import Annotator
from hyperred_build.mentions.services.chains import Chains, Head, checked

_PIPELINE = {"lang": "en", "processors": "tokenize,coref"}
_AFTER_THE_HEAD_NOUN = pattern("after_the_head_noun")


class Stanza(Annotator[Chains]):
    name = "Stanza"
    options = _PIPELINE
    answer_type = Chains

    def prepare(self) -> None:
        load_pipeline()

    def ask(self, text: str) -> Chains:
        """Return one article's chains. Given several, Stanza joins them, and its chains cross from one to the next."""
        try:
            document = load_pipeline()([line.split(" ") for line in text.split("\n")])
        except (ValueError, IndexError) as error:  # a phrase that runs over the edge of its sentence
            raise Skip(repr(error)) from None
        words = [[word.text for word in sentence.words] for sentence in document.sentences]
        chains = [
            [
                Head(phrase.sentence, _head(words[phrase.sentence], phrase.start_word, phrase.end_word))
                for phrase in chain.mentions
                if isinstance(phrase.start_word, int)  # a dropped pronoun has no word
            ]
            for chain in document.coref
        ]
        return checked(chains, list(map(len, words)), text)


@cache
def load_pipeline() -> Any:
    try:
        import stanza  # type: ignore[import-untyped]

        return stanza.Pipeline(
            **_PIPELINE,
            tokenize_pretokenized=True,
            coref_use_zeros=False,
            download_method="reuse_resources",
            logging_level="ERROR",
        )
    except ImportError as error:
        raise BuildError(f"--coref stanza needs more packages: pip install 'hyperred[stanza]' ({error})") from None
    except (OSError, ValueError) as error:
        raise BuildError(f"Stanza's English coreference model could not be loaded or downloaded: {error}") from None


def _head(words: Sequence[str], start: int, stop: int) -> int:
    """Return the head, which Stanza does not tell: the last word before what qualifies the phrase, but for "'s"."""
    qualifying = (index for index in range(start + 1, stop) if _AFTER_THE_HEAD_NOUN.search(f" {words[index]} "))
    stop = next(qualifying, stop)
    if stop - start > 2 and words[stop - 2] in ("'", "’") and words[stop - 1] == "s":
        stop -= 2
    return next((index for index in reversed(range(start, stop)) if words[index].isalnum()), start)
