"""Bounds on input, each overridden by the environment variable that it names."""

import os
from typing import NamedTuple

from lsgn_srl.io.errors import SrlError


class Limit(NamedTuple):
    variable: str
    default: int
    unit: str

    @property
    def value(self) -> int:
        setting = os.environ.get(self.variable, str(self.default))
        if not setting.isdecimal():
            raise SrlError(f"{self.variable} must be a whole number, not {setting!r}")
        return int(setting)

    def refusal(self) -> str:
        return f"more than {self.value} {self.unit}; set {self.variable} to allow more"

    def check(self, amount: int) -> None:
        if amount > self.value:
            raise SrlError(self.refusal())


TOKENS = Limit("LSGN_SRL_MAX_TOKENS", 2_000, "tokens in one sentence")
LINE_BYTES = Limit("LSGN_SRL_MAX_LINE_BYTES", 1_000_000, "bytes in one line")
NESTING = Limit("LSGN_SRL_MAX_NESTING", 200, "levels of nesting")
UNPACKED = Limit("LSGN_SRL_MAX_UNPACKED_BYTES", 1_000_000_000, "bytes once it is unpacked")
PAGES = Limit("LSGN_SRL_MAX_PAGES", 20_000, "pages")
MESSAGES = Limit("LSGN_SRL_MAX_MESSAGES", 100_000_000, "messages in a mailbox")
ATTACHMENTS = Limit("LSGN_SRL_MAX_ATTACHMENT_DEPTH", 20, "levels of attachments")
WHOLE_FILE = Limit("LSGN_SRL_MAX_FILE_BYTES", 200_000_000, "bytes in a file that is read whole")
