"""A page gives what a browser shows of its main text."""

import pytest

from tests.extraction.documents.conftest import aside, seen

MENU = '<nav><a href="/">Home</a></nav>'


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<p>Ida did <del>not</del> pay.", "Ida did pay."),
        ("<p>Ida did <span style='display: none'>not</span> pay.<p hidden>No.", "Ida did pay."),
        ("<style>.x { display: none }</style><p>Ida paid.<p class=x>No.", "Ida paid."),
        ("<p>Ida paid on <time>2 June</time> at noon.", "Ida paid on 2 June at noon."),
        ("<p>Ida renamed <code>notes</code> today.", "Ida renamed notes today."),
        (
            "<p>Ida bought <bdi>Alba</bdi> <my-tag>shares</my-tag> today.",
            "Ida bought Alba shares today.",
        ),
        ("<p>Ida bought\n\n the mill.", "Ida bought the mill."),
        ("<p>Ida paid.<sup>3</sup> Omar left<sup>4</sup> at once.", "Ida paid.|Omar left at once."),
    ],
)
def test_a_paragraph(read, html, expected):
    assert "|".join(seen(*read("a.html", f"{MENU}<main>{html}</main>"))) == expected


def test_a_section_is_not_dropped_for_its_name(read):
    names = "comments social-policy related-costs share-capital advertising".split()
    texts = [f"The members debated {name} for an hour." for name in names]
    sections = (
        f'<section id="{n}"><p>{t}</p></section>' for n, t in zip(names, texts, strict=True)
    )
    [document] = read("a.html", f"{MENU}<article>{''.join(sections)}</article>")
    assert seen(document) == texts and aside(document) == [("page furniture", "Home")]


def test_tags_that_are_never_closed(read):
    texts = [f"Ida planted tree {number}." for number in range(400)]
    assert seen(*read("a.html", "".join(f"<div><font>{text}" for text in texts))) == texts
