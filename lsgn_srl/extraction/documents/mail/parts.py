"""A message's parts: every inline one as its body, and the others as its attachments."""

import base64
import email
import email.policy
import mimetypes
import quopri
import re
from email.headerregistry import HeaderRegistry
from typing import Any, NamedTuple

from lsgn_srl.extraction.documents.web.visible import parse, shown_blocks
from lsgn_srl.io import files
from lsgn_srl.structures.document import SetAside

_DECLARED_IN_HTML = re.compile(rb"""<meta[^>]+charset\s*=\s*["']?([\w:-]+)""", re.I)
_ENCRYPTED = re.compile(r"multipart/encrypted|application/(x-)?pkcs7-mime")
_PLAIN_HEADER = HeaderRegistry()["subject"]  # Each look-up makes a new class.
_WORDS_CHARSET = re.compile(r"=\?([\w-]+)\?(?=[bqBQ]\?)")
_NO_BAR = re.compile(r"border(-left)?(-style)? *: *(none|0|medium)|^(?!.*border).*margin", re.I)
_SIGNATURE = re.compile(r"application/(x-)?(pkcs7|pgp)-signature")


class Attachment(NamedTuple):
    name: str
    content: bytes
    #: That which its part declares.
    encoding: str | None = None


class _AsWritten(email.policy.Compat32):
    def header_fetch_parse(self, name: str, value: str) -> str:
        """With its bytes, and without white space, for which a body would be left encoded."""
        return value.strip()


def parse_message(content: bytes) -> Any:
    """Headers stay as they were written, since the newer policy raises on a malformed one."""
    return email.message_from_bytes(content, policy=_AsWritten())


def _in_usual_charset(word: re.Match[str]) -> str:
    return f"=?{_codec(word[1]) or word[1]}?"


def _decoded_words(text: str) -> str:
    """Bytes that stand in a header as they are, are UTF-8 or else Western."""
    if not text.isascii():
        content = text.encode("utf-8", "surrogateescape")
        text = content.decode("utf-8", "surrogateescape")
        text = content.decode("cp1252", "replace") if files.is_garbled(text) else text
    return str(_PLAIN_HEADER("subject", _WORDS_CHARSET.sub(_in_usual_charset, text)))


def header(message: Any, name: str) -> str:
    """On one line, and with its encoded words decoded."""
    raw = next((value for key, value in message.raw_items() if key.lower() == name), "")
    return " ".join(_decoded_words(" ".join(raw.split())).split())


def _codec(label: str | None) -> str | None:
    """Mail programs name charsets as browsers do. ASCII is what they say when they do not know."""
    import webencodings

    if not label or label.lower() in ("us-ascii", "ascii"):
        return None
    found = webencodings.lookup(label)
    if found and found.name == "gbk":
        return "gb18030"
    return found.codec_info.name if found and found.name != "replacement" else label


def _unflowed(text: str, deletes_spaces: bool) -> str:
    """A line that ends in a space goes on in the next (RFC 3676)."""
    lines: list[str] = []
    goes_on, depth = False, 0
    for line in text.split("\n"):
        own = len(line) - len(line.lstrip(">"))
        content = line[own:].removeprefix(" ")
        if goes_on and own == depth and content not in ("", "-- "):
            lines[-1] = (lines[-1][:-1] if deletes_spaces else lines[-1]) + content
        else:
            lines.append(f"{'>' * own} {content}" if own else content)
        goes_on, depth = content.endswith(" ") and content != "-- ", own
    return "\n".join(lines)


def _is_a_quotation(blockquote: Any) -> bool:
    """Mail programs also indent with that tag, and then take its bar away."""
    is_marked = blockquote.get("type") == "cite" or "quote" in blockquote.get("class", "")
    return is_marked or not _NO_BAR.search(blockquote.get("style", ""))


def _share_in(text: str, other: str) -> float:
    """That of a text's words which the other has too."""
    own, others = (set(re.findall(r"\w+", one.lower())) for one in (text, other))
    return len(own & others) / max(1, len(own))


class Parts:
    """``encoding`` holds for text that declares none."""

    def __init__(self, message: Any, encoding: str) -> None:
        self._encoding = encoding
        self.attachments: list[Attachment] = []
        self.set_aside: list[SetAside] = []
        #: What could not be read, each as the end of a sentence about the message.
        self.faults: list[str] = []
        self.body = self._read(message)

    def _decoded(self, part: Any) -> str:
        content, label = part.get_payload(decode=True) or b"", part.get_content_charset()
        if not _codec(label) and (declared := _DECLARED_IN_HTML.search(content)):
            label = declared[1].decode()
        codec = _codec(label) or self._encoding
        try:
            return content.decode(codec)
        except LookupError:
            self.faults.append(f"its charset {label!r} is unknown, so letters may be lost")
            return content.decode(self._encoding, "replace")
        except UnicodeError:
            self.faults.append(f"some letters were lost: {files.encoding_fault(codec)}")
            return content.decode(codec, "replace")

    def _html(self, html: str) -> str:
        """As plain text, in which ``>`` marks what is quoted."""
        root, is_whole = parse(html)
        if not is_whole:
            self.faults.append("its tags nest too deeply, so its end was not read")
        texts = []
        for block in shown_blocks(root, self.set_aside):
            is_quoted = any(
                map(_is_a_quotation, block.element.xpath("ancestor-or-self::blockquote"))
            )
            texts.append(re.sub("(?m)^", "> ", block.text) if is_quoted else block.text)
        return "\n\n".join(texts)

    def _text(self, part: Any) -> str:
        text = re.sub(r"\r\n?", "\n", self._decoded(part)).removeprefix("\ufeff")
        if part.get_content_subtype() == "html":
            return self._html(text)
        if "-----BEGIN PGP MESSAGE-----" in text:
            self.faults.append("it is encrypted, and was not read")
            return text.partition("-----BEGIN PGP MESSAGE-----")[0]
        if str(part.get_param("format", "")).lower() == "flowed":
            return _unflowed(text, str(part.get_param("delsp", "")).lower() == "yes")
        return text

    def _attach(self, part: Any) -> None:
        name = _decoded_words(part.get_filename() or "")
        if part.get_content_maintype() != "message":
            suffix = (
                "" if "." in name else mimetypes.guess_extension(part.get_content_type()) or ".bin"
            )
            content = part.get_payload(decode=True) or b""
            encoding = _codec(part.get_content_charset())
            self.attachments.append(Attachment((name or "attachment") + suffix, content, encoding))
            return
        # The parser takes an inner message that was encoded for transport for a bare body.
        content = part.get_payload(0).as_bytes()
        transfer = header(part, "content-transfer-encoding").lower()
        if transfer in ("base64", "quoted-printable"):
            content = (base64.b64decode if transfer == "base64" else quopri.decodestring)(content)
        self.attachments.append(
            Attachment(f"{(name or 'message').removesuffix('.eml')}.eml", content)
        )

    def _alternative(self, versions: list[Any]) -> str:
        """The plain one, unless it is a stub such as "this message needs HTML"."""
        before = len(self.faults)
        texts = [
            self._read(part) for part in versions if part.get_content_type() != "text/calendar"
        ]
        plain, richest = (texts[0], texts[-1]) if texts else ("", "")
        is_stub = richest.strip() and _share_in(richest, plain) < 0.5
        return richest if is_stub or self.faults[before:] else plain

    def _read(self, part: Any) -> str:
        kind, is_attached = part.get_content_type(), part.get_content_disposition() == "attachment"
        if _ENCRYPTED.fullmatch(kind):
            self.faults.append("it is encrypted or sealed, and was not read")
        elif kind.startswith("multipart/") and not part.is_multipart():  # Its boundary is missing.
            return self._text(part)
        elif kind == "multipart/alternative":
            return self._alternative(part.get_payload())
        elif kind.startswith("multipart/"):
            return "\n\n".join(filter(str.strip, map(self._read, part.get_payload())))
        elif kind in ("text/plain", "text/html") and not (is_attached or part.get_filename()):
            return self._text(part)
        elif kind.startswith("message/") and kind not in ("message/rfc822", "message/global"):
            self.set_aside.append(SetAside("delivery report", str(part)))
        elif not _SIGNATURE.fullmatch(kind) and (is_attached or not kind.startswith("image/")):
            self._attach(part)
        return ""
