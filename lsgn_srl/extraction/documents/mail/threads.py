"""What in a body is the sender's own, what it quotes in reply, and what it forwards.

mail-parser-reply cuts any message at a line such as "From: Oslo", and takes forwards for replies.
"""

import re
from typing import NamedTuple

from lsgn_srl.structures.document import SetAside

# Mail programs write these in their user's language.
_FIELDS = {
    "author": "from von de van da från fra od от 发件人 寄件者 差出人",
    "date": "sent date gesendet datum envoyé enviado enviada fecha data verzonden inviato skickat "
    "sendt wysłano отправлено дата 发送时间 日期 送信日時",
    "title": "subject betreff objet asunto assunto onderwerp oggetto ämne emne temat тема "
    "主题 件名",
    "to": "to cc bcc an à a para aan till til do кому копия 收件人 抄送 宛先 kopie "
    "reply-to importance attachments",
}
_FIELD_OF = {name: field for field, names in _FIELDS.items() for name in names.split()}
_HEADER_LINE = re.compile(r"[ \t]*\*?([\w-]+)(?: el| em| le)?\*? ?[:：]\*?(.*)")
_TAGS = r"\s*(?:\[[^\]]*\]:?\s*|\*+[^*]*\*+\s*|ext(?:ernal)?: *)*"
_REPLY = re.compile(
    rf"{_TAGS}(re|aw|sv|antw|res|r|odp|vs|ynt|回复|答复|回覆)(\[\d+\])? ?[:：]", re.I
)
_FORWARD = re.compile(rf"{_TAGS}(fwd?|wg|tr|rv|enc|doorst|i|vb|pd|转发|轉寄) ?[:：]", re.I)
_FORWARD_MARK = re.compile(
    r"(?i)(?:-{2,}|begin|anfang der|début du|inicio del|início da).{0,12}"
    r"(forwarded|weitergeleitete|transféré|réexpédié|reenviado|encaminhad|doorgestuurd|inoltrato).{0,60}"
)
_RULE = re.compile(r"-{2,} ?[^\W\d][\w ']{5,40} ?-{2,}|[-_=]{8,}")
_WROTE = re.compile(
    r"(?is)(?=.*[\d@]).{0,300}(wrote|writes|schrieb|a écrit|escribió|escreveu|schreef|"
    r"ha scritto|skrev|napisał|писал|写道)[^\n]{0,120}[:：]\s*"
)
# A program's own line has the address with a date, or in brackets, or at its very start.
_ATTRIBUTION = re.compile(r"(?=.*@)(.*\d\d?:\d\d|.*\d{4}\W|.*<\S+@\S+>|\s*\S+@\S+ \w+:)")
_ANSWERS_BELOW = re.compile(
    r"(?i)\b(answers?|comments?|notes|repl(y|ies)|responses?|see)\b[^.\n]{0,40}"
    r"\b(below|in-?line|in red)\b"
)
_QUOTE_MARK = re.compile(r"(?m)^[ \t]*> ?")
_QUOTED = "quoted reply"


class Message(NamedTuple):
    text: str
    #: For one that was forwarded: its ``author``, ``date`` and ``title``, as they were written.
    fields: dict[str, str]
    set_aside: list[SetAside]


def _header_at(lines: list[str], start: int) -> tuple[dict[str, str], int]:
    """The fields of a message's header that start at this line, and the line after them."""
    fields: dict[str, str] = {}
    end = start
    for number in range(start, min(len(lines), start + 40)):
        match = _HEADER_LINE.match(lines[number])
        field = match and _FIELD_OF.get(match[1].lower())
        if match and field and (field == "to" or field not in fields):
            fields[field], end = match[2].strip(), number + 1
        elif fields and end == number and "@" in lines[number] and "title" not in fields:
            end = number + 1  # A list of addresses goes on.
        elif lines[number].strip() or not fields:
            break
    return fields, end


def _is_a_header(fields: dict[str, str], is_expected: bool) -> bool:
    """ "From: Dover" and "Date: 12 April" are not enough, in a message that gives no other sign."""
    if "author" not in fields:
        return False
    has_proof = "@" in fields["author"] or fields.keys() >= {"date", "title"}
    return len(fields) > 1 and (is_expected or (has_proof and len(fields) > 2))


def _without_quotations(lines: list[str], is_reply: bool, set_aside: list[SetAside]) -> str:
    """Lines with ``>`` are dropped in a reply, or under a line that says who wrote them."""
    kept: list[str] = []
    number = 0
    while number < len(lines):
        end = number
        while end < len(lines) and (
            _QUOTE_MARK.match(lines[end]) or (end > number and not lines[end].strip())
        ):
            end += 1
        if end == number:
            kept.append(lines[number])
            number += 1
            continue
        above = [n for n in range(max(0, len(kept) - 4), len(kept)) if kept[n].strip()][-2:]
        starts = [n for n in reversed(above) if _WROTE.fullmatch("\n".join(kept[n:]).strip())]
        if (
            len(above) == 2
            and starts
            and above[1] == above[0] + 1
            and re.match(r"(On|Am|Le|El|Op|Em) .*\d", kept[above[0]])
        ):
            starts = above[:1]  # It was wrapped.
        quoted = lines[number:end]
        if starts or is_reply:
            first = starts[0] if starts else len(kept)
            set_aside.append(SetAside(_QUOTED, "\n".join(kept[first:] + quoted).strip()))
            kept[first:] = [""]
        else:
            kept += ["", *(re.sub(r"^[ \t>]+", "", line) for line in quoted), ""]
        number = end
    return "\n".join(kept)


def _earlier_message(
    lines: list[str], is_expected: bool
) -> tuple[int, bool, dict[str, str], list[str]] | None:
    """The line at which one starts, whether it is marked as forwarded, its fields and its body."""
    for number, line in enumerate(lines):
        bare = _QUOTE_MARK.sub("", line).strip()
        is_marked = bool(_FORWARD_MARK.fullmatch(bare)) and (
            bare == line.strip() or not any(map(_QUOTE_MARK.match, lines[:number]))
        )
        if is_marked and any(
            _WROTE.fullmatch(above) for above in lines[max(0, number - 3) : number]
        ):
            continue
        if is_marked or _RULE.fullmatch(line.strip()):
            rest = "\n".join(lines[number + 1 :]).lstrip("\n")
            if is_marked and _QUOTE_MARK.match(rest):
                rest = _QUOTE_MARK.sub("", rest)
            below = rest.lstrip().split("\n")
            fields, end = _header_at(below, 0)
            is_named = "author" in fields and any(map(str.isalpha, line))
            if is_marked or is_named or _is_a_header(fields, is_expected):
                return number, is_marked, fields, below[end:]
        elif ":" in line or "：" in line:
            fields, end = _header_at(lines, number)
            if _is_a_header(fields, is_expected):
                return number, False, fields, lines[end:]
    return None


def _bare_quotation(lines: list[str], end: int) -> int:
    """Some programs quote without marks, under "... wrote:". Gives that line, or else ``end``."""
    openers = (n for n in range(end) if _ATTRIBUTION.match(lines[n]) and _WROTE.fullmatch(lines[n]))
    return next((n for n in openers if not any(map(_QUOTE_MARK.match, lines[n:]))), end)


def messages(body: str, subject: str, answers_another: bool) -> list[Message]:
    """The sender's own, and then each one that it forwards."""
    found: list[Message] = []
    fields: dict[str, str] = {}
    lines = body.split("\n")
    while True:
        is_forward = bool(_FORWARD.match(subject))
        is_reply = not is_forward and (answers_another or bool(_REPLY.match(subject)))
        earlier = _earlier_message(lines, is_reply or is_forward)
        start, is_marked, next_fields, rest = earlier or (len(lines), False, {}, [])
        if is_reply and not is_marked:
            start = _bare_quotation(lines, start)
        set_aside: list[SetAside] = []
        if is_forward and not earlier and not fields:  # All that it quotes is what it forwards.
            first = next((n for n, line in enumerate(lines) if _QUOTE_MARK.match(line)), len(lines))
            quoted = [
                _QUOTE_MARK.sub("", line)
                for line in lines[first:]
                if _QUOTE_MARK.match(line) or not line.strip()
            ]
            if quoted:
                next_fields, end = _header_at(quoted, 0)
                lines = [line for line in lines if not _QUOTE_MARK.match(line)]
                start, earlier, rest = len(lines), (0, True, {}, []), quoted[end:]
        own = "\n".join(lines[:start])
        if (
            earlier
            and is_reply
            and not is_marked
            and (_ANSWERS_BELOW.search(own) or not own.strip())
        ):
            # Nothing marks the answers among the lines that they answer, so all of those stay.
            end = (_earlier_message(rest, True) or [len(rest)])[0]
            lines, start = [*lines[:start], "", *rest], start + 1 + end
        found.append(
            Message(_without_quotations(lines[:start], is_reply, set_aside), fields, set_aside)
        )
        if is_reply and not is_marked:
            if start < len(lines):
                set_aside.append(SetAside(_QUOTED, "\n".join(lines[start:]).strip()))
            return found
        if earlier is None:
            return found
        lines, fields = rest, next_fields or {"author": ""}
        # The thread under a forwarded message is new to its reader too, so none of it is a reply.
        subject, answers_another = "Fwd:", False
