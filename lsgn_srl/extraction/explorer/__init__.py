"""The browser's components, of which both the report and the served page are made."""

from pathlib import Path

STATIC = Path(__file__).with_name("static")
