"""Random paragraphs in random ordinary structure: every word is read in order, or accounted for."""

import html
import random
import re
import textwrap

import pytest

from tests.extraction.documents import making
from tests.extraction.documents.conftest import seen

SYLLABLES = [a + b for a in "bdfgklmnprstv" for b in "aeiou"]


def paragraphs(chance):
    """Their words all begin with "q", which nothing in the structure does."""

    def sentence():
        count = chance.randint(3, 14)
        return " ".join("q" + "".join(chance.choices(SYLLABLES, k=2)) for _ in range(count))

    return [
        " ".join(f"{sentence().capitalize()}." for _ in range(chance.randint(1, 4)))
        for _ in range(chance.randint(2, 25))
    ]


def stressed(chance, text, marks):
    return " ".join(
        chance.choice(marks).format(w) if chance.random() < 0.1 else w for w in text.split()
    )


def as_text(chance, texts):
    filled = (textwrap.fill(chance.choice(["", "- ", "1. "]) + text, 70) for text in texts)
    return "\n\n".join(filled).replace("\n", chance.choice(["\n", "\r\n"]))


def as_markdown(chance, texts):
    forms = ["{}", "## {}", "- {}", "> {}", "1. {}", "| {} |\n|--|", "<p>{}</p>"]
    marks = ["*{}*", "**{}**", "[{}](a.html)"]
    chosen = ((chance.choice(forms), text) for text in texts)
    return "\n\n".join(f.format(t if "<" in f else stressed(chance, t, marks)) for f, t in chosen)


def html_body(chance, texts):
    forms = ["<p>{}</p>", "<div>{}</div>", "<ul><li>{}</ul>", "<h2>{}</h2>", "<pre>{}</pre>"]
    forms += ["<table><tr><td>{}</table>", "<blockquote>{}</blockquote>", "{}<br><br>"]
    forms += ['<section id="related"><p>{}</p></section>', "<figure><figcaption>{}</figure>"]
    marks = ["<b>{}</b>", '<a href="a">{}</a>', "<span>{}</span>", "<mark>{}</mark>", "{}\n"]
    return "".join(
        chance.choice(forms).format(stressed(chance, html.escape(t), marks)) for t in texts
    )


def as_page(chance, texts):
    around = chance.choice(["main", "article", "div"])
    return f"<nav>Home</nav><{around}>{html_body(chance, texts)}</{around}><footer>End</footer>"


def as_mail(chance, texts):
    cut = chance.randrange(1, len(texts))
    own, rest = texts[:cut], "\n\n".join(texts[cut:])
    header = "From: Ida <ida@example.org>\nDate: 2 May 2021\nSubject: Pears"
    forms = [
        {"body": None, "html": html_body(chance, texts)},
        {"body": as_text(chance, own), "attachments": [("a.txt", rest.encode())]},
        {"body": f"{as_text(chance, own)}\n\n{header}\n\n{rest}"},
        {"body": as_text(chance, own) + "\n\n" + textwrap.indent(rest, "> ")},
    ]
    return making.mail(**chance.choice(forms), subject=chance.choice(["A", "Re: A", "Fwd: A"]))


def as_word(chance, texts):
    forms = ["<w:p>{}</w:p>", "<w:tbl><w:tr><w:tc><w:p>{}</w:p></w:tc></w:tr></w:tbl>"]
    forms += ["<w:p><w:ins>{}</w:ins></w:p>", "<w:p><w:hyperlink>{}</w:hyperlink></w:p>"]
    forms += ["<w:sdt><w:sdtContent><w:p>{}</w:p></w:sdtContent></w:sdt>"]

    def runs(text):
        cut = chance.randrange(len(text))
        return making.run(text[:cut], "<w:b/>") + making.run(text[cut:])

    return making.word_of("".join(chance.choice(forms).format(runs(text)) for text in texts))


def as_pdf(chance, texts):
    order = chance.choice([list, lambda body: sorted(body, key=lambda line: -line[1])])
    layout = {"columns": chance.randint(1, 2), "rows": chance.randint(8, 55), "order": order}
    return making.pdf(making.typeset(texts, **layout))


def as_workbook(chance, texts):
    above = [["A title"], []] * chance.randint(0, 1)
    return making.workbook(A=[*above, ["id", "text"], *([n, text] for n, text in enumerate(texts))])


WRITERS = {"txt": as_text, "md": as_markdown, "html": as_page, "eml": as_mail}
WRITERS |= {"docx": as_word, "pdf": as_pdf, "xlsx": as_workbook}


def words(texts):
    return re.findall(r"\bq[a-z]{4}\b", " ".join(texts).lower())


@pytest.mark.parametrize("suffix", WRITERS)
def test_every_word_is_found_again(read, suffix):
    for seed in range(25):
        chance = random.Random(seed)
        texts = paragraphs(chance)
        content = WRITERS[suffix](chance, texts)
        documents = read(f"a.{suffix}", content)
        found = words(seen(*documents))
        left_out = words(text for document in documents for _, text in document.set_aside)
        for document in documents:
            remaining = iter(words(texts))
            assert all(word in remaining for word in words(seen(document))), seed
        assert sorted(found + left_out) == sorted(words(texts)), seed
        assert not left_out or "Subject: Re:" in str(content), seed
