import pytest

from hyperred_build.engine.errors import Skip
from hyperred_build.records.titles import normalise_title
from hyperred_build.wikimedia.wikipedia.wikitext.lead import extract_lead
from hyperred_build.wikimedia.wikipedia.wikitext.tidy import paragraphs


@pytest.mark.parametrize(
    ("wikitext", "text"),
    [
        ("Ada Vey scored {{formatnum:1200}} points for [[Leeds]].", "Ada Vey scored 1,200 points for Leeds."),
        ("The line runs {{convert|12|km|mi}} to Orby.", "The line runs 12 kilometres (7.5 mi) to Orby."),
        ("Ada Vey (3 May 1901{{snd}}9 June 1970) was mayor.", "Ada Vey (3 May 1901 – 9 June 1970) was mayor."),
        ("[[File:V.jpg|thumb|200px|Vey in [[Rome]], 1950]]\nAda Vey was mayor.", "Ada Vey was mayor."),
        ("[[image:V.jpg|thumb|See [https://example.org the Post]]]\nVey was mayor.", "Vey was mayor."),
        ("Vey was mayor.\n[[Category:1901 births]]\n[[de:Ada Vey]]", "Vey was mayor."),
        ("Vey edited ''The Post.\n== Life ==\nShe read it'' daily.", "Vey edited The Post."),
        ("She left in 1960.<ref>Post, 1999</ref><ref name=a />", "She left in 1960."),
        ("She left.<!--\n== Not a heading ==\n--> She came back.", "She left. She came back."),
        ("{{About|the mayor}}\n{{Infobox person\n| name = {{nowrap|Ada}}\n}}\nVey was mayor.", "Vey was mayor."),
        (":''For the town, see [[Orby]].''\nVey was mayor.", "Vey was mayor."),
        ("{| class=x\n|-\n| 1950\n{|\n| 1960\n|}\n|}\nVey was mayor.", "Vey was mayor."),
        ("Vey{{efn|Or Vay, [[Rome]].}} was{{citation needed}} mayor.{{sfn|Orr|1999}}", "Vey was mayor."),
        ("Vey ({{IPAc-en|v|eɪ}} {{respell|VAY}}; born 1901) ruled.", "Vey (born 1901) ruled."),
        ("Vey ([[French language|French]]: {{IPA|fr|vɛ}}) ruled.", "Vey ruled."),
        ("Vey (/ˈveɪ/, 1901–1970) ruled.", "Vey (1901–1970) ruled."),
        ("Orby ({{langx|de|Orbi}}; {{lang-fr|Orbie}}) is a town.", "Orby (German: Orbi; French: Orbie) is a town."),
        ("{{nihongo|Orby|織美|Oribi}} is a town.", "Orby (織美, Oribi) is a town."),
        ("{{As of|2020|5}}, it is {{nowrap|a [[town]]}}.", "As of May 2020, it is a town."),
        ("Born {{birth date|1901|5|3|df=y}} or {{start date|1901|5|4}}.", "Born 3 May 1901 or May 4, 1901."),
        ("It is a {{convert|100|m|adj=on}} race at {{cvt|20|C}}.", "It is a 100-metre (330 ft) race at 20 °C (68 °F)."),
        ("It is {{convert|3|to|5|verst}} off.", "It is 3 to 5 verst off."),
        ("''The Post''{{'s}} and ''The Sun'''s editor", "The Post's and The Sun's editor"),
        ("A&nbsp;&amp;&nbsp;B wrote <nowiki>[[x]]</nowiki> <small>here</small>.", "A & B wrote [[x]] here."),
        ("One\nline.\n\nTwo:\n* a\n* b\n__NOTOC__", "One line.\nTwo:\na\nb"),
        ("Vey was\r\nmayor.\r\n\r\n== Life ==\r\nMore.", "Vey was mayor."),
        ("See [https://example.org the Post][https://example.org].", "See the Post."),
    ],
)
def test_lead_is_what_a_reader_sees(wikitext, text):
    assert extract_lead(wikitext).text == text


def test_links_and_bold_names_keep_their_spans_through_tidying():
    lead = extract_lead("'''Ada Vey''' ({{IPA|x}}) of [[orby_town#Past| Orby ]]and {{ushr|OH|3}}, [[wikt:mayor|mayor]]")
    assert [lead.text[start:stop] for start, stop in lead.bold] == ["Ada Vey"]
    assert [(lead.text[start:stop], title) for start, stop, title in lead.links] == [
        ("Orby", "Orby town"),
        ("Ohio's 3rd congressional district", "Ohio's 3rd congressional district"),
    ]


def test_a_caption_gives_no_link():
    assert extract_lead("[[File:V.jpg|thumb|Vey in [[Rome]]]]\nVey was mayor.").links == []


def test_an_unknown_template_in_prose_is_named_and_leaves_a_hole():
    lead = extract_lead("{{Some banner}}\nIt has {{Orby_population|2020}} people.")
    assert lead.unknown_templates == ["orby population"]
    assert lead.unrendered == [len("It has ")]


@pytest.mark.parametrize("wikitext", ["{{Infobox\n| a = b\nVey was mayor.", "Vey<ref>Post was mayor.", "{|\n| Vey"])
def test_unclosed_markup_skips_the_page_rather_than_leak(wikitext):
    with pytest.raises(Skip, match="unclosed"):
        extract_lead(wikitext)


@pytest.mark.parametrize(
    ("target", "title"),
    [("orby_prize#History", "Orby prize"), (" é%20b &amp; c\u200e", "É b & c"), ("ßeta", "ßeta"), ("#Past", "")],
)
def test_titles_are_normalised_as_mediawiki_does(target, title):
    assert normalise_title(target) == title


def test_a_possessive_is_no_part_of_a_bold_name():
    lead = extract_lead("'''Ada Vey''''s book")
    assert (lead.text, lead.bold) == ("Ada Vey's book", [(0, 7)])


@pytest.mark.parametrize(
    ("wikitext", "text", "holes"),
    [
        ("It is a town.{{census}} It grew.", "It is a town. It grew.", 0),
        ('It is "big."{{census}}{{atlas}} Orr left,{{census}} too.{{census}}', 'It is "big." Orr left, too.', 0),
        ("It is a town. {{census}} It grew.", "It is a town. It grew.", 0),
        ("It is a town. {{mayor}} Orr left.", "It is a town.  Orr left.", 1),
    ],
)
def test_an_unknown_template_in_a_footnotes_place_leaves_no_hole(wikitext, text, holes):
    lead = extract_lead(wikitext)
    assert (lead.text, len(lead.unrendered)) == (text, holes)
    assert lead.unknown_templates


def test_a_line_of_quotes_is_told_from_a_hatnote_without_backtracking():
    """Trying each pair of quotes as the hatnote's end would take hours."""
    assert list(paragraphs(":" + "'' " * 500_000 + "Orby")) == ["Orby"]
    assert list(paragraphs(":''See ''Orby'', a town''.")) == []
