"""The text of a new game's file."""

import re
from importlib import resources

from trellis.base.errors import PositionError, quote


def draft(file_name: str, model: str | None = None) -> tuple[str, str]:
    """A game's name and its rules, for a file of this name: a copy of a library game, or else of starter.py."""
    stem = file_name.removesuffix(".py")
    if stem == file_name or not re.fullmatch(r"[A-Za-z0-9][\w -]{0,39}", stem, re.ASCII):
        raise PositionError(f"{quote(file_name)}: expected a name such as my_game.py, of letters, digits, _ and -")
    name = stem.lower().replace(" ", "_")
    package, module = ("trellis.games", model) if model else ("trellis.kit", "starter")
    text = resources.files(package).joinpath(f"{module}.py").read_text(encoding="utf-8")
    text = re.sub(r"trellis\.rules\.(scene|shapes)\b", "trellis.draw", text)  # Where the same names are public
    header = re.search(r'^class (\w+)\(BoardGame\b.*\n +"""(?s:.*?)"""\n\n(?: +name = .*\n)?', text, re.MULTILINE)
    assert header, "every model has one game, with a docstring"
    title = "".join(word.capitalize() for word in re.split(r"[_-]", name))
    if (
        title[0].isdigit()
        or re.search(rf"\b{title}\b", text.replace(header[0], ""))
        or title in ("None", "True", "False")
    ):
        title = f"My{title}"
    own = re.sub(r" +name = .*\n", "", header[0]).replace(header[1], title, 1) + f'    name = "{name}"\n'
    return name, text.replace(header[0], own).replace("starter.py", file_name)
