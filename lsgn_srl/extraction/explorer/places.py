"""The places that an event has outside its column ``location``, for its card."""

import re
from collections.abc import Mapping
from typing import Any

from lsgn_srl.extraction.entities.short_forms import SEPARATOR
from lsgn_srl.extraction.events.event import NUMBERED

#: The columns that `places_of` reads.
READ = ("other", *NUMBERED[1:], *(f"{role}_meaning" for role in NUMBERED[1:]))
_MODIFIER = re.compile(r"(?:^|; )(?:direction|goal): (.*?)(?=; [\w -]+: |$)")
# PropBank numbers some places, as it does the Hilton in "stayed at the Hilton".
_MEANING = re.compile(r"location|destination|(?:end|start|starting|ending) point")


def places_of(row: Mapping[str, Any]) -> str | None:
    numbered = [
        row[role]
        for role in NUMBERED[1:]
        if row.get(role) and _MEANING.search(row.get(f"{role}_meaning") or "")
    ]
    return SEPARATOR.join([*numbered, *_MODIFIER.findall(row.get("other") or "")]) or None
