import pytest

from hyperred_build.engine.errors import BuildError
from hyperred_build.pipeline import assembly
from hyperred_build.pipeline.joins import Prefilter
from tests.world import AWARD, EMPLOYER, END, FEMALE, MALE, OFFICE, ORDINAL, START, WHEN, build


def mayor(world, text, qualifiers):
    vey = world.item("Ada Vey", text, gender=FEMALE)
    world.state(vey, OFFICE, world.item("Mayor", aliases=["mayor"]), qualifiers)
    return world.build_tables()


@pytest.mark.parametrize(
    ("stated", "written", "aligns"),
    [
        ("1967", "3 May 1967", True),
        ("1967-05-03", "1967", True),
        ("1967-05-03", "May 1967", True),
        ("1967-05-03", "June 1967", False),
        ("1967-05-03", "4 May 1967", False),
        ("1967", "1968.<ref>Post, 1967</ref>", False),
    ],
)
def test_dates_agree_at_the_coarser_precision(world, stated, written, aligns):
    built = mayor(world, f"Vey was [[mayor]] from {written}.", {START: stated})
    assert built.facts() == ({("Vey", "position held", "mayor", "start time", written)} if aligns else set())


def test_a_year_that_occurs_twice_is_taken_where_it_is_no_death(world):
    built = mayor(world, "'''Ada Vey''' (1901 – 3 May 1948) was [[mayor]] until 1948.", {END: "1948"})
    assert built.rows("SELECT value_text, value_span FROM aligned_facts") == [("1948", [12, 13])]


def test_a_short_range_holds_both_years(world):
    built = mayor(world, "She was [[mayor]] in 1985–86.", {START: "1985", END: "1986"})
    assert built.rows("SELECT qualifier, value_text FROM facts") == [("start time", "1985"), ("end time", "86")]


def test_ordinals_meet_strings_and_days_are_not_counts(world):
    built = mayor(world, "She became the third [[mayor]] on 12 May 1950.", {ORDINAL: "3", "P1114": 12})
    assert built.facts() == {("She", "position held", "mayor", "series ordinal", "third")}


def test_links_go_through_case_sections_and_redirects(world):
    vey = world.item("Ada Vey", "She won the [[orby prize#History|Prize]] in 1950.", gender=FEMALE)
    prize = world.item("Orby Prize")
    world.page("Orby prize", "#REDIRECT [[Orby Prize]]", redirect="Orby Prize")
    world.state(vey, AWARD, prize, {WHEN: "1950"})
    assert world.build().rows("SELECT tail_id, tail_text FROM facts") == [(prize, "Prize")]


def test_a_link_to_a_neighbour_and_a_template_both_stand_for_their_items(world):
    vey = world.item("Ada Vey", "She is the [[Orby Assembly|Orby delegate]] for {{ushr|Ohio|3}}.", gender=FEMALE)
    world.item("Orby Assembly")
    office = world.item("member of the Orby Assembly", aliases=["Orby delegate"], has_article=False)
    district = "Ohio's 3rd congressional district"
    world.state(vey, OFFICE, office, {"P768": world.item(district)})
    assert world.build().facts() == {("She", "position held", "Orby delegate", "electoral district", district)}


def test_any_linked_item_can_be_the_head_and_a_pronoun_need_not_be_the_subject(world):
    vey = world.item("Ada Vey", "Her husband was [[Tom Orr]]. He joined [[Acme]] in 1950.", gender=FEMALE)
    orr, acme = world.item("Tom Orr", gender=MALE), world.item("Acme")
    for person in (vey, orr):
        world.state(person, EMPLOYER, acme, {START: "1950"})
    assert world.build().rows("SELECT head_id, head_text FROM aligned_facts") == [(orr, "He")]


def test_tails_can_be_quantities_and_values_strings(world):
    orby = world.item("Orby", "'''Orby''' had 1,200 people in 1950. It trades on the [[Bourse]] as ORB.")
    world.state(orby, "P1082", 1200, {WHEN: "1950"})
    world.state(orby, "P414", world.item("Bourse"), {"P249": "ORB"})
    assert world.build().facts() == {
        ("Orby", "P1082", "1,200", "point in time", "1950"),
        ("It", "stock exchange", "Bourse", "ticker symbol", "ORB"),
    }


def test_the_three_mentions_must_be_apart_and_in_one_sentence(world):
    vey = world.item("Ada Vey", "She won the [[1950 Prize]]. That was in 1950.", gender=FEMALE)
    world.state(vey, AWARD, world.item("1950 Prize"), {WHEN: "1950"})
    assert world.build_tables().facts() == set()


def test_a_fact_is_aligned_once_however_many_mentions_and_statements_it_has(world):
    vey = world.item("Ada Vey", "In her youth, she won her [[Prize]] in 1950, yes, 1950.", gender=FEMALE)
    prize = world.item("Prize")
    for _ in range(2):
        world.state(vey, AWARD, prize, {WHEN: "1950"})
    assert world.build().rows("SELECT head_text, value_span FROM aligned_facts") == [("she", [9, 10])]


def test_a_sentence_that_lost_a_template_is_flagged_and_left_out(world):
    built = mayor(world, "She was [[mayor]] of {{town of the day}} from 1950. She left.", {START: "1950"})
    assert built.column("SELECT incomplete FROM sentences ORDER BY start") == [True, False]
    assert built.column("SELECT dropped FROM aligned_facts") == ["sentence lost a template or formula"]
    assert built.report["stages"]["wikipedia"]["unknown_templates"] == {"town of the day": 1}


def test_a_trained_pipeline_adds_its_entities(world, tmp_path):
    import spacy

    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "DATE", "pattern": "69"}])
    nlp.to_disk(tmp_path / "pipeline")
    assert mayor(world, "She was [[mayor]] from 69.", {START: "0069"}).facts() == set()
    built = world.build_tables(spacy_model=str(tmp_path / "pipeline"))
    assert built.facts() == {("She", "position held", "mayor", "start time", "69")}
    with pytest.raises(BuildError, match="spacy download no_such_model"):
        world.build(spacy_model="no_such_model")


class NoPrefilter(Prefilter):
    version = -1

    def define_tables(self, connection, output):
        query = """
            SELECT
                document_id,
                coalesce(list_sort(list({start: start, stop: stop, value: links.item_id, source: source,
                    closeness: closeness}) FILTER (start IS NOT NULL)), []) AS named,
                (SELECT list(DISTINCT value) FROM statements WHERE value_kind = 'string') AS strings
            FROM articles LEFT JOIN links USING (document_id)
            GROUP BY document_id
        """
        output.add_query("open_articles", connection, query)
        output.add_query("other_articles", connection, f"{query} LIMIT 0")
        output.add_query("linked_items", connection, "SELECT item_id, gender, is_human FROM lexicon LIMIT 0")


@pytest.mark.slow
def test_the_gate_changes_no_fact(corpus_build, shared_data, tmp_path, monkeypatch):
    monkeypatch.setattr(assembly, "Prefilter", NoPrefilter)
    ungated = build(wikipedia=shared_data / "corpus", wikidata=shared_data / "corpus", out=tmp_path)
    facts = "SELECT * EXCLUDE (score, dropped, split) FROM aligned_facts"  # the verifier sees the further strings
    assert ungated.rows(facts) == corpus_build.rows(facts)
    assert len(ungated.rows("FROM sentences")) > 1.5 * len(corpus_build.rows("FROM sentences"))
