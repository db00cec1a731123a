"""Messages as mail programs write them, and mailboxes."""

import base64
import tracemalloc

import pytest

from lsgn_srl.extraction.documents.options import ReadOptions
from lsgn_srl.extraction.documents.reading import read_file
from lsgn_srl.io.errors import Notice
from tests.extraction.documents.conftest import aside, seen
from tests.extraction.documents.making import mail, word
from tests.support import EXPORT_2, json_lines

HEADER = "From: Ida Berg <ida@example.org>\nDate: 2 May 2021\nSubject: Pears\n\nI paid."
SEPARATOR = b"From ida@example.org Sat Jan  2 09:00:00 2021\n"


def raw(kind, body, more="", sender="a@example.org"):
    content = body if isinstance(body, bytes) else body.encode()
    return f"From: {sender}\nSubject: Pears\nContent-Type: {kind}\n{more}\n".encode() + content


def mixed(*parts):
    body = b"".join(b"--B\nContent-Type: " + part + b"\n" for part in parts)
    return raw("multipart/mixed; boundary=B", body + b"--B--")


def encoded(kind, content):
    head = f"{kind}\nContent-Transfer-Encoding: base64\n\n"
    return head.encode() + base64.b64encode(content)


CASES = {
    "after a picture": (
        mixed(b"text/plain\n\nIda came.", encoded("image/png", b"x"), b"text/plain\n\nOmar left."),
        "Ida came.|Omar left.",
    ),
    "its own From and Date": (
        mail("We booked it.\n\nFrom: Oslo\nDate: 2 May\n\nIda paid."),
        "We booked it.|From: Oslo Date: 2 May|Ida paid.",
    ),
    "indented": (
        mail(None, html="It says this.<blockquote>Ida paid.</blockquote>"),
        "It says this.|Ida paid.",
    ),
    "preformatted": (mail(None, html="<pre>Ida paid\nthe bill.</pre>"), "Ida paid the bill."),
    "charset in the HTML": (
        raw("text/html", '<meta charset="windows-1252">Zoé paid.'.encode("cp1252")),
        "Zoé paid.",
    ),
    "charset of an attachment": (
        mixed(encoded("text/plain; charset=iso-8859-2; name=a.txt", "Łukasz paid.".encode("l2"))),
        "Łukasz paid.",
    ),
    "charset as mail names it": (
        raw("text/plain; charset=ks_c_5601-1987", "Ida saw 서울.".encode("cp949")),
        "Ida saw 서울.",
    ),
    "flowed": (raw("text/plain; format=flowed; delsp=yes", "Ida har \nvested."), "Ida harvested."),
    "odd sender": (raw("text/plain", "Ida paid.", sender='"Ida <@>, ;:'), "Ida paid."),
    "only a file": (
        raw(
            "application/octet-stream; name=a.docx",
            base64.b64encode(word(["Ida paid."])),
            "Content-Transfer-Encoding: base64\n",
        ),
        "Ida paid.",
    ),
    "lost boundary": (raw("multipart/mixed; boundary=B", "Ida paid."), "Ida paid."),
    "encoded message": (mixed(encoded("message/rfc822", mail("Ida paid."))), "Ida paid."),
    "German reply": (
        mail("Ida paid.\n\nVon: Omar\nGesendet: Montag\nBetreff: A\n\nPay!", subject="AW: A"),
        "Ida paid.",
    ),
    "several with an old Mac's line ends": (
        ((SEPARATOR + mail("Ida came.") + b"\n") * 2).replace(b"\n", b"\r"),
        "Ida came.|Ida came.",
    ),
    "several in one file": (
        SEPARATOR + mail("Ida came.") + b"\n" + SEPARATOR + mail("Omar left."),
        "Ida came.|Omar left.",
    ),
}


@pytest.mark.parametrize(("content", "expected"), CASES.values(), ids=CASES)
def test_a_message(read, content, expected):
    assert "|".join(seen(*read("a.eml", content))) == expected


@pytest.mark.parametrize("subject", ["[EXTERNAL] FW: Pears", "WG: Pears", "A new subject"])
def test_a_forwarded_message_has_its_own_author_and_date(read, subject):
    content = mail(f"See below.\n\n{HEADER}", subject=subject)
    own, forwarded = read("a.eml", content, keep_all=True, speaker_column="From")
    assert (seen(own), seen(forwarded)) == (["See below."], ["I paid."])
    assert (forwarded.speaker, str(forwarded.date)) == ("Ida Berg", "2021-05-02")


def test_what_is_encrypted_is_named_and_namesakes_are_told_apart(read):
    [notice] = read("a.eml", raw("application/pkcs7-mime", "AAAA"))
    assert isinstance(notice, Notice) and "encrypted" in str(notice)
    _, one, two = read("a.eml", mail("Hi.", [("a.txt", b"Ida came."), ("A.txt", b"Omar left.")]))
    assert (one.id, two.id) == ("a.eml/a.txt", "a.eml/A (2).txt")


def test_a_quoted_reply_is_accounted_for(read, cli, tmp_path):
    [document] = read("a.eml", mail("Lena sold the boat.\n\n> Did she?", subject="Re: Boat"))
    assert aside(document) == [("quoted reply", "> Did she?")]
    options = "--model", EXPORT_2, "--save-text", "texts", "--to", "jsonl"
    _, out, messages = cli("extract", "a.eml", *options)
    assert messages.endswith("set aside: quoted reply (1)\n") and len(json_lines(out)) == 1
    assert "> Did she?" in (tmp_path / "texts/_set_aside/a.eml.txt").read_text()


def test_a_mailbox_is_read_a_message_at_a_time(tmp_path):
    peaks = []
    for count in 30, 30, 300:  # The first fills the caches.
        (tmp_path / "a.mbox").write_bytes((SEPARATOR + mail("Ida paid. " * 1000) + b"\n") * count)
        tracemalloc.start()
        assert sum(1 for _ in read_file(tmp_path / "a.mbox", ReadOptions())) == count
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.2 * peaks[1]
