import pytest

from lsgn_srl.language.splitter import Splitter

SPLITTER = Splitter("en")


@pytest.mark.parametrize(
    "marked",
    [
        '"We will appeal!" the company said on Monday.',
        "Yahoo! bought the firm in 2013.",
        "See Fig. 3 for details, approx. 5 people signed it.",
        '"Why?" Ida asked.|Nobody knew.',
        "Sgt. Marsh read No. 12 (really!) and waited... and left.",
        "He said no.|She left.",
        'He left.|"Go home," she said.|(It was late.)|Rain fell!!|it was cold.|ok',
        "They moved to the U.S.|The U.S. Senate met at 5 p.m. on Monday.",
        "It opened in 1902.[3]|It closed.",
        '"Who is there?" Dr. Lind whispered.|"Stop!" Ida shouted.|"Why?"|Omar sold boats.',
        "We liked the room!|The bed was soft.|We took option C.|Our guide agreed.",
        "He joined the Intl. Fedn. of Rowers.",
        "1. Sell the boat.|Thanks. :)|Bye",
    ],
)
def test_where_sentences_end(marked):
    found = SPLITTER.sentences(marked.replace("|", " "))
    assert [sentence.typed_text for sentence in found] == marked.split("|")


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_blank_line_ends_a_sentence_and_a_line_break_does_not(ending):
    assert [len(s) for s in SPLITTER.sentences(ending.join(["Title", " ", "Rain", "fell"]))] == [
        1,
        2,
    ]


def test_lists_and_a_missing_space():
    found = SPLITTER.sentences("• Ida left\n• Omar paid!The end came")
    assert [sentence.typed_text for sentence in found] == [
        "• Ida left",
        "• Omar paid!",
        "The end came",
    ]
