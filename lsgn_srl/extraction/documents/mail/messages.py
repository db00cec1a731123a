"""Files of one message, and mailboxes, which are read a message at a time."""

import email.utils
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from itertools import chain, islice
from pathlib import PurePosixPath

from lsgn_srl.extraction.documents.mail import threads
from lsgn_srl.extraction.documents.mail.parts import Attachment, Parts, header, parse_message
from lsgn_srl.extraction.documents.options import Read, ReadOptions
from lsgn_srl.extraction.documents.text import plain_document
from lsgn_srl.io import files, limits
from lsgn_srl.io.errors import Notice, SrlError
from lsgn_srl.io.files import PathLike
from lsgn_srl.structures.dates import read_date

_SEPARATOR = re.compile(
    rb"From (\S*|.*@.*) +(Mon|Tue|Wed|Thu|Fri|Sat|Sun),? +\w+ +\w+ .*\d:\d\d.*|From - "
)
_BYTE_ORDER_MARK = b"\xef\xbb\xbf"


def _sent(text: str) -> datetime | None:
    """By the sender's own clock: a message of New Year's night belongs to the new year."""
    if re.search(r"\d:\d\d(:\d\d)? ([-+]\d{4}|[A-Z]{3})", text):
        with suppress(ValueError, TypeError, OverflowError):
            return email.utils.parsedate_to_datetime(text).replace(tzinfo=None)
    found = read_date(text)
    return (
        datetime(found.year, found.month, found.day)
        if found and found.month and found.day
        else None
    )


def _told_apart(name: str, seen: Counter[str]) -> str:
    """A file system may ignore case, and --save-text writes to one."""
    seen[name.lower()] += 1
    if seen[name.lower()] == 1:
        return name
    suffix = PurePosixPath(name).suffix
    return _told_apart(f"{name.removesuffix(suffix)} ({seen[name.lower()]}){suffix}", seen)


def _message(name: str, content: bytes, encoding: str) -> Iterator[Read | Attachment]:
    message = parse_message(content.lstrip())
    if not message.keys():
        raise SrlError(f"{name}: not an e-mail, since it has no header")
    parts, seen = Parts(message, encoding), Counter[str]()
    yield from (Notice(f"{name}: {fault}") for fault in dict.fromkeys(parts.faults))
    own = {
        "title": header(message, "subject"),
        "author": header(message, "from"),
        "date": header(message, "date"),
    }
    found = threads.messages(parts.body, own["title"], bool(header(message, "in-reply-to")))
    for number, (text, fields, set_aside) in enumerate(found):
        id, fields = (f"{name}/{_told_apart('forwarded', seen)}", fields) if number else (name, own)
        metadata = {key: fields.get(key) for key in ("title", "author")} | {
            "date": _sent(fields.get("date", ""))
        }
        left_out = (*set_aside, *(() if number else parts.set_aside))
        # A message that only carries others is no document without text.
        if text.strip() or left_out or not (found[1:] or parts.attachments or parts.faults):
            yield plain_document(id, id, text, metadata=metadata, set_aside=left_out)
    for attachment in parts.attachments:
        yield attachment._replace(name=f"{name}/{_told_apart(attachment.name, seen)}")


def _contents(path: PathLike) -> Iterator[bytes | None]:
    """Each message of a mailbox, or ``None`` for one that is over the limit."""
    lines: list[bytes] = []
    size, most, is_mailbox = 0, limits.WHOLE_FILE.value, None
    chunks = files.binary_lines(path, most)
    for line in (line for chunk in chunks for line in chunk.splitlines(keepends=True)):
        if is_mailbox is None and line.removeprefix(_BYTE_ORDER_MARK).strip():
            line = line.removeprefix(_BYTE_ORDER_MARK)
            is_mailbox = line.startswith(b"From ")
        elif is_mailbox and _SEPARATOR.match(line):
            yield b"".join(lines) if size <= most else None
            lines, size = [], 0
        size += len(line)
        if size <= most:
            lines.append(line[1:] if is_mailbox and re.match(b">+From ", line) else line)
    if is_mailbox is not None:
        yield b"".join(lines) if size <= most else None


def read(path: PathLike, options: ReadOptions) -> Iterator[Read | Attachment]:
    """A bad message costs only itself."""
    contents = _contents(path)
    first = list(islice(contents, 2))
    is_numbered = len(first) > 1 or files.suffix_of(path) == ".mbox"
    for number, content in enumerate(chain(first, contents), 1):
        name = f"{path}/{number}" if is_numbered else str(path)
        if number > limits.MESSAGES.value:
            raise SrlError(f"{path}: {limits.MESSAGES.refusal()}")
        try:
            if content is None:
                raise SrlError(f"{name}: {limits.WHOLE_FILE.refusal()}")
            yield from _message(name, content, options.encoding)
        except SrlError as error:
            yield error
        except RecursionError:
            yield SrlError(f"{name}: {limits.NESTING.refusal()}")
        except (ValueError, LookupError, AttributeError, TypeError) as error:  # From its parser.
            yield SrlError(f"{name}: not a whole e-mail ({error})")
