import textwrap

import pytest

from cubere.prediction.passages import split_text

PARAGRAPHS = [
    "Ada Vey (born 4 May 1931) is a well-known Veylandic actress. She played Ines de Marr in the film The Long Winter"
    " and won the Orby Prize in 1950. Dr. Tom F. Orr, who sat in the U.S. Senate from 1961 to 1972, married her in"
    ' St. Anne\'s Church. Her memoir "Why Not?" appeared in 1983.',
    "Kwame Osei was treasurer of Heron Bay Football Club from 1972 to 1983. He left when he was 52. Osei then"
    " received the Order of the Heron (Second Class) in May 1994.",
]


def tokens(text):
    return [passage.tokens for passage in split_text(text)]


@pytest.mark.parametrize(("end", "indent", "between"), [("\n", "", "\n\n"), ("\r\n", "    ", "\r\n")])
def test_wrapping_changes_no_sentence_and_offsets_hold(end, indent, between):
    for width in range(24, 130):
        wrapped = (textwrap.wrap(each, width, initial_indent=indent, subsequent_indent=indent) for each in PARAGRAPHS)
        text = between.join(["Early life", *map(end.join, wrapped)])
        assert tokens(text) == [("Early", "life"), *tokens(PARAGRAPHS[0]), *tokens(PARAGRAPHS[1])], width
        for passage in split_text(text):
            assert tuple(text[start:stop] for start, stop in passage.spans) == passage.tokens


@pytest.mark.parametrize("gap", ["-\n", "- \r\n   ", "\xad\n"])
def test_a_word_broken_at_a_lines_end_is_one_token(gap):
    (passage,) = split_text(f"He was treas{gap}urer in 1950.")
    assert passage.tokens == ("He", "was", "treasurer", "in", "1950", ".")
    assert passage.spans[2] == (7, 16 + len(gap))


@pytest.mark.parametrize(
    "text",
    [
        "She won the Orby Prize in 1950\nTom Orr was mayor from 1961 to 1972\nAda Vey was treasurer until 1983",
        "she won the orby prize in 1950\ntom orr was mayor from 1961 to 1972",
        "She lived in Washington, D.C.\nTom Orr worked for Heron Inc.\nAda Vey won it in 1950.",
        "Early life and career\nShe won the prize in 1950.\nAwards\nTom Orr won it in 1961.",
        "The Life and Times of Ada Vey\nTom Orr was mayor in 1961.",
        "# What the prize is for\nTom Orr won it in 1961.",
        "Tom Orr has held these offices.\n- mayor of Orby, 1961 to 1972\n- chief whip, 1972 to 1983",
    ],
)
def test_a_sentence_a_heading_or_an_item_on_each_line_stays_apart(text):
    assert [passage.text for passage in split_text(text)] == text.replace("\n- ", "\n").splitlines()


@pytest.mark.parametrize("text", ["She won the Orby\nPrize in 1950.", "She won\nthe Orby Prize of the town in\n1950"])
def test_one_sentence_may_be_wrapped_by_hand(text):
    assert tokens(text) == tokens(text.replace("\n", " "))
