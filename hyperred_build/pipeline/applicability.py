"""Which settings have an effect only together with others."""

from collections.abc import Collection

from hyperred_build.engine.errors import BuildError
from hyperred_build.own.documents.files import has_a_copy_of_wikipedia
from hyperred_build.pipeline.earlier import names_a_build
from hyperred_build.settings import Settings


def refuse_inapplicable(settings: Settings, given: Collection[str]) -> None:
    """Raise BuildError if one of the given settings would do nothing. One at its default asks for nothing."""
    uses_spotlight = settings.linker in ("spotlight", "spotlight-only")
    uses_corenlp = settings.coref in ("corenlp", "corenlp-only")
    is_wikipedia = not settings.documents or (settings.reads_sections and has_a_copy_of_wikipedia(settings.documents))
    conditions = [
        (("depth",), settings.category, "--category"),
        (("refresh", "contact", "wikipedia_api", "wikidata_api"), settings.is_live, "--category or --titles"),
        (("sections",), is_wikipedia, "Wikipedia as the corpus"),
        (("templates",), not settings.documents, "Wikipedia as the corpus, from its dumps or live"),
        (("date_order", "decimal_mark"), settings.graph and not names_a_build(settings), "your own tables as --graph"),
        (("licence", "sources"), settings.documents or settings.graph, "--documents or --graph"),
        (("spotlight_url", "spotlight_confidence"), uses_spotlight, "--linker spotlight"),
        (("spacy_only",), settings.spacy_model or "preset" in given, "--spacy-model"),
        (("corenlp_url",), uses_corenlp, "--coref corenlp"),
        (("service_requests",), uses_spotlight or uses_corenlp, "--linker spotlight or --coref corenlp"),
        (("reader_base",), settings.verify == "learned", "--verify learned"),
        (("complete_only",), settings.verify != "none", "a verifier, which --verify none turns off"),
    ]
    refusals = [
        f"--{name.replace('_', '-')} applies only with {needed}."
        for names, applies, needed in conditions
        for name in names
        if not applies and name in given and getattr(settings, name) != Settings.model_fields[name].default
    ]
    if refusals:
        raise BuildError(f"{' '.join(refusals)} Nothing was changed.")
