import pytest
from hypothesis import given
from hypothesis import strategies as st

from zoo.text.layout import CUES, item_number, layout_cues
from zoo.text.lines import Sentence, read_sentences
from zoo.text.sentences import cut, sentence_offsets
from zoo.text.words import content_words

PIECES = ["Word", "and", ".", "?", "。", "好", "😀", " ", "\n", "\r\n", "1.", "\t", '"', "\u200b", "Eq.", "\u2028", "é"]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_sentences_cover_all_but_white_space_in_order(text):
    offsets = sentence_offsets(text)
    assert "".join("".join(text[start:end] for start, end in offsets).split()) == "".join(text.split())
    assert [edge for span in offsets for edge in span] == sorted(edge for span in offsets for edge in span)
    assert all(text[start:end] == text[start:end].strip() != "" for start, end in offsets)


def test_lists_headings_wrapped_lines_and_abbreviations():
    text = "Weaknesses:\r\n1. See Eq. 3, which is\r\nwrong. Why?\r\n\r\n- 这是一句。这是另一句！"
    assert read_sentences(cut(text, sentence_offsets(text))) == [
        Sentence("Weaknesses:", 0),
        Sentence("1. See Eq. 3, which is wrong.", 1),
        Sentence("Why?", 0),
        Sentence("- 这是一句。", 2),
        Sentence("这是另一句!", 0),
    ]


@pytest.mark.parametrize(
    "sentences",
    [
        ["One.", "<sep> <sep> -<tab>It‚Äôs two."],
        ["One.", "[line_break_token][line_break_token]-[tab_token]It's two."],
        ["One.\n", "\n- It's two."],
    ],
)
def test_markers_and_real_breaks_read_alike(sentences):
    assert read_sentences(sentences) == [Sentence("One.", 0), Sentence("- It's two.", 2)]


def test_content_words():
    assert content_words("The baseline's BLEU, 我们的模型") == ["baseline", "bleu", "模型"]


@pytest.mark.parametrize(
    ("text", "number"),
    [("2. Why", 2), ("(3) Why", 3), ("**Q4:** Why", 4), ("b) Why", 102), ("3.5 points", None), ("A model", None)],
)
def test_item_numbers(text, number):
    assert item_number(text) == number


def test_every_sentence_gets_every_cue():
    assert [len(row) for row in layout_cues([Sentence("", 0), Sentence("> Why?", 2)])] == [CUES, CUES]
