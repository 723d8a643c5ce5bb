"""Keeps a plug-in's text from steering a terminal."""

import re
from collections.abc import Callable
from functools import wraps
from typing import Any

from trellis.base.options import Option
from trellis.rules.contract import Rules
from trellis.rules.seating import Seats

# Control characters, half characters, and marks that break lines or turn text round. Boards may use any others.
_STEERING = re.compile("[\0-\t\v-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def harmless(text: str) -> str:
    """Lines of text, with escapes in place of control characters."""
    return _STEERING.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n").expandtabs())


def harmless_line(text: str) -> str:
    return harmless(text).replace("\n", "\\n")


def guards_for(base: type[Rules], attributes: dict[str, Any]) -> dict[str, Any]:
    """Attributes that replace all the texts of rules, which are those of `base` unless `attributes` has others."""

    def get(name: str, default: object = None) -> Any:
        return attributes.get(name, getattr(base, name, default))

    def line(text: object) -> str:
        return harmless_line(str(text))

    def reworded(option: Option) -> Option:
        if isinstance(option, Seats):  # Its meaning is ours, and it allows only some numbers.
            return option
        bounds = {key: getattr(option, key) for key in ("low", "high", "choices") if hasattr(option, key)}
        return Option(option[0], line(option[1]), **bounds)

    return {
        "summary": line(get("summary", "")),
        "players": tuple(map(line, get("players", ()))),
        "terms": {line(name): line(meaning) for name, meaning in get("terms").items()},
        "patterns": {line(name): each._replace(meaning=line(each.meaning)) for name, each in get("patterns").items()},
        "known_options": {name: reworded(each) for name, each in get("known_options").items()},
        "diagram": _guarded(base.diagram, harmless),
        **{name: _guarded(getattr(base, name), harmless_line) for name in ("kind_of", "ending", "why_illegal")},
    }


def _guarded(method: Callable[..., Any], clean: Callable[[str], str]) -> Callable[..., Any]:
    @wraps(method)
    def guarded(*arguments: Any, **keywords: Any) -> Any:
        text = method(*arguments, **keywords)
        return clean(text) if isinstance(text, str) else text

    return guarded
