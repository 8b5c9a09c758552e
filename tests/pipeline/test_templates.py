import pytest

from hyperred_build.engine.errors import BuildError, Skip
from hyperred_build.wikimedia.wikipedia.wikitext.lead import extract_lead
from hyperred_build.wikimedia.wikipedia.wikitext.templates import load_templates
from tests.world import AWARD, WHEN


@pytest.mark.parametrize(
    ("wikitext", "text", "titles"),
    [
        ("{{rws|Kell}} to {{stnlnk|Ash|Kent}}", "Kell to Ash", ["Kell railway station", "Ash railway station (Kent)"]),
        ("{{STN|Mori}}, {{stl|JR East|Tani}}", "Mori, Tani", ["Mori Station"]),
        ("{{USCGC|Tern|WPB-12}}, {{HMS|Vey||2}}", "USCGC Tern, Vey", ["USCGC Tern (WPB-12)", "HMS Vey"]),
        ("a {{GRT|4210}} {{sclass|Vey|sloop}}", "a 4,210 GRT Vey-class sloop", ["Vey-class sloop"]),
        ("{{fb|BRA}}, {{ru|RSA|name=the Boks}}", "Brazil, the Boks", None),
        ("{{fbu|21|GER}}", "Germany", ["Germany national under-21 football team"]),
        ("{{flag|USA}}", "United States", ["United States"]),
        ("{{cfb link|year=1931|team=Orby Owls|title=1931}}", "1931", ["1931 Orby Owls football team"]),
        ("{{nbay|1999}}, {{nhly|2003}} to {{nbay|2005|end}}", "1999–2000, 2003–04 to 2006", []),
        ("{{US$|2 million}}, {{EUR|1200}}, {{SEK|5}}, {{INR}}7", "US$2 million, €1,200, SEK 5, ₹7", []),
        ("{{currency|1000|GBP}}, {{INRConvert|18|c}}", "£1,000, ₹18 crore", []),
        ("${{format price|1234567}}, {{percentage|1|8|1}}, {{ordinal|22}}", "$1.23 million, 12.5%, 22nd", []),
        ("{{circa|1900}}, {{reign|1901|1910}}, {{circa}} 1920", "c. 1900, r. 1901 – 1910, c. 1920", []),
        ("{{convert|10|km|mi nmi}}", "10 kilometres (6.2 mi; 5.4 nmi)", []),
        ("{{convert|6|ft|2|in|m|abbr=on}}", "6 ft 2 in (1.88 m)", []),
        ("{{height|m=1.88}}", "1.88 m (6 ft 2 in)", []),
        ("{{convert|10|mi|km|0|order=flip}}", "16 kilometres (10 mi)", []),
        ("{{convert|2|e6acre|km2}}", "2 million acres (8,100 km2)", []),
        ("{{convert|30|kn}}", "30 knots (56 km/h; 35 mph)", []),
    ],
)
def test_templates_give_their_words_and_links(wikitext, text, titles):
    lead = extract_lead(f"See {wikitext} here")
    assert (lead.text, lead.unrendered) == (f"See {text} here", [])
    assert titles is None or [link.title for link in lead.links] == titles


@pytest.mark.parametrize(
    ("wikitext", "text", "unknown"),
    [
        ("{{convert|5|km|verst}}", "5 kilometres", "convert/verst"),
        ("{{convert|5|verst|km}}", "5 verst", "convert/verst"),
        ("{{fb|QQQ}}", "", "fb"),
        ("{{rws}}", "", "rws"),
    ],
)
def test_what_cannot_be_worded_is_counted_and_leaves_a_hole(wikitext, text, unknown):
    lead = extract_lead(f"See {wikitext} here")
    assert (lead.text, len(lead.unrendered), lead.unknown_templates) == (f"See {text} here", 1, [unknown])


def own(tmp_path, toml, encoding="utf-8"):
    path = tmp_path / "own.toml"
    path.write_text(toml, encoding=encoding)
    return load_templates(path)


def test_a_users_file_adds_to_the_shipped_templates_and_goes_before_them(tmp_path):
    toml = """
        "Template:Orby_Stop|halt" = ["[[{1} halt ({2})|{1}]]", "[[{1} halt|{1}]]"]\r
        "orby census*" = ""
        "cite gazette" = "the {no|1:ordinal} Gazette{{snd}}"
        length = { function = "convert" }
    """
    wikitext = "At {{orby stop|Kell}}{{Orby census 2020}}, {{cite gazette|3}}{{length|1|km|m}} {{nowrap|on}}."
    lead = extract_lead(wikitext, own(tmp_path, toml, "utf-8-sig"))
    assert lead.text == "At Kell, the 3rd Gazette – 1 kilometre (1,000 m) on."
    assert ([link.title for link in lead.links], lead.unrendered) == (["Kell halt"], [])


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ("halt = [[1]", "is not TOML"),
        ("halt = 3", "'halt' is not a wording"),
        ('[templates]\nhalt = "x"', r"no \[sections\]"),
        ('halt = "{{{1}}}"', "Here it is {1}"),
        ('halt = "{1"', "a brace"),
        ('halt = "<b>{1}</b>"', "has HTML"),
        ('halt = "{1:roman}"', "format 'roman'. The formats are country"),
        ('halt = { function = "eval" }', "function 'eval'. The functions are as_of"),
        ('halt = "a"\nHalt = "b"', "defined twice"),
    ],
)
def test_a_fault_in_a_users_file_is_named(tmp_path, toml, message):
    with pytest.raises(BuildError, match=f"own.toml.*{message}"):
        own(tmp_path, toml)


def test_a_wording_that_calls_itself_skips_the_page(tmp_path):
    with pytest.raises(Skip, match="template expansion"):
        extract_lead("See {{loop}}.", own(tmp_path, 'loop = "a {{loop}}"'))


def test_a_build_reads_the_users_file_and_follows_its_changes(world):
    vey = world.item("Ada Vey", "Ada Vey won {{orby|cup}} in 1950.")
    world.state(vey, AWARD, world.item("Orby Prize"), {WHEN: "1950"})
    path = world.folder / "own.toml"
    for wording, text in (("[[Orby Prize|the {1}]]", "the cup"), ("[[Orby Prize|a {1}]]", "a cup")):
        path.write_bytes(f'\ufeff# Ours\r\n\r\nOrby = "{wording}"\r\n'.encode())
        assert world.build(templates=path).column("SELECT tail_text FROM aligned_facts") == [text]


def test_a_missing_file_stops_the_build_before_any_work(world):
    world.laureates(1)
    with pytest.raises(BuildError, match=r"own\.toml: No such file"):
        world.build(templates=world.folder / "own.toml")
    assert not world.out.exists()
