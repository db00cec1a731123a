"""E-mail: the body once, without the replies that it quotes, and its attachments."""

import email
import email.policy
import re
from collections.abc import Iterator
from dataclasses import replace
from email.message import Message
from typing import Any, NamedTuple

from lsgn_srl.documents.options import Read, ReadOptions
from lsgn_srl.documents.text import joined_document, plain_document
from lsgn_srl.documents.web import html_pieces
from lsgn_srl.io import files, limits
from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.files import PathLike
from lsgn_srl.structures.document import Document

# Quoted lines, with the one or two above them that say who wrote them.
_QUOTED = re.compile(r"(?:^(?:On .{0,200}\n)?.{0,200}(?:@|\d).{0,200}:\s*\n)?(?:^>.*\n?)+", re.M)
# All below such a line is the earlier message.
_EARLIER = re.compile(
    r"^(?:-{2,} ?Original Message ?-{2,}|From: .*\n(?:Sent|Date): |On .{0,200}\swrote:\s*\Z)",
    re.M | re.I,
)
_FORWARDED = re.compile(r"\s*fwd?:", re.I)
_QUOTING_HTML = ("blockquote", "gmail_quote", "moz-cite-prefix", "yahoo_quoted")


class Attachment(NamedTuple):
    name: str
    content: bytes


def _text(part: Any, encoding: str) -> str:
    """Without a charset that Python knows, it is taken to be in ``encoding``."""
    content = part.get_payload(decode=True) or b""
    try:
        text = content.decode(part.get_content_charset() or encoding, "replace")
    except LookupError:
        text = content.decode(encoding, "replace")
    return re.sub(r"\r\n?", "\n", text)


def _body(path: PathLike, message: Any, encoding: str) -> Document:
    part = message.get_body(("plain", "html"))
    if part is not None and not _text(part, encoding).strip():
        part = message.get_body(("html",))
    text = "" if part is None else _text(part, encoding)
    is_reply = not _FORWARDED.match(str(message["subject"] or ""))
    if part is not None and part.get_content_subtype() == "html":
        text = joined_document(path, html_pieces(text, skipped=_QUOTING_HTML * is_reply)).text
    if is_reply:
        text = _EARLIER.split(_QUOTED.sub("\n", text), maxsplit=1)[0]
    else:
        text = re.sub(r"^>+ ?", "", text, flags=re.M)
    return plain_document(str(path), str(path), text)


def _attachments(message: Any) -> Iterator[Attachment]:
    """Pictures and signatures that are shown within the body are none."""
    for part in message.iter_parts():
        name = part.get_filename()
        if part.get_content_type() == "message/rfc822":
            inner: Message = part.get_content()
            yield Attachment(f"{(name or 'message').removesuffix('.eml')}.eml", inner.as_bytes())
        elif part.is_multipart():
            yield from _attachments(part)
        elif name and (part.is_attachment() or part.get_content_maintype() != "image"):
            yield Attachment(name, part.get_payload(decode=True) or b"")


def read(path: PathLike, options: ReadOptions) -> Iterator[Read | Attachment]:
    content = files.read_bytes(path).removeprefix(b"\xef\xbb\xbf").lstrip()
    try:
        message = email.message_from_bytes(content, policy=email.policy.default)
        if not message.keys():
            raise SrlError(f"{path}: not an e-mail, since it has no header")
        metadata = {"title": message["subject"], "author": message["from"]}
        metadata = {name: value and str(value) for name, value in metadata.items()}
        metadata["date"] = getattr(message["date"], "datetime", None)
        yield replace(_body(path, message, options.encoding), metadata=metadata)
        yield from _attachments(message)
    except RecursionError:
        raise SrlError(f"{path}: {limits.NESTING.refusal()}") from None
    except (ValueError, LookupError, AttributeError) as error:  # From its headers' parser.
        raise SrlError(f"{path}: not a whole e-mail ({error})") from None
