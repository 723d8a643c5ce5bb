"""Reads the code and the commands out of the pages of the manual."""

import re

from tests.support import ROOT

PAGES = ["README.md", *sorted(str(path.relative_to(ROOT)) for path in (ROOT / "docs").rglob("*.md"))]
_FENCED = re.compile(r"^( *)```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)


def blocks(page):
    """The language and the text of each fenced block."""
    found = _FENCED.findall((ROOT / page).read_text())
    return [(language, re.sub(f"(?m)^{indent}", "", text)) for indent, language, text in found]


def commands(language, text):
    """Each command of a block, with the output that is shown for it, or None.

    A command goes on after a backslash, and in a session also on indented lines after `do`.
    """
    text = text.replace("\\\n", "")
    if language in ("sh", "bash", "shell"):
        return [(line, None) for line in re.findall(r"^[^#\s].*(?:\n +\S.*)*", text, re.MULTILINE)]
    if language == "console":
        return re.findall(r"^\$ (.*(?:(?<= do)(?:\n .*)+)?)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE)
    return []


def mentions(page):
    """The commands that the prose and the tables name."""
    return re.findall(r"`((?:trellis|analyze) [^`]*)`", _FENCED.sub("", (ROOT / page).read_text()))


def tutorial_code():
    return "\n".join(text for language, text in blocks("docs/tutorial.md") if language == "python")
