"""Reads the code and the commands out of a page of the manual."""

import re

from tests.support import ROOT


def blocks(page):
    """The language and the text of each fenced block."""
    return re.findall(r"^```(\w+)\n(.*?)^```$", (ROOT / "docs" / page).read_text(), re.MULTILINE | re.DOTALL)


def tutorial_code():
    return "\n".join(text for language, text in blocks("tutorial.md") if language == "python")
