"""The code blocks of the README and the manual."""

import re


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.M | re.S)


def section(text, title):
    return text.partition(f"\n## {title}\n")[2].partition("\n## ")[0]
