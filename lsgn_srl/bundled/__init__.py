"""The English model that comes with the package."""

from pathlib import Path

ENGLISH = Path(__file__).with_name("english")
