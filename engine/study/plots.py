"""The reports' plots, each as an image element that holds its own data."""

import base64
from collections.abc import Mapping, Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from trellis.base.errors import printable
from trellis.draw.figures import render
from trellis.study.estimates import Estimate
from trellis.study.page import Markup, tag

_BLUE, _INK, _GREY = "#0a64c2", "#26221c", "#9a9284"
_MARKERS = {"inaccuracy": ("o", "#f0e442"), "mistake": ("s", "#e69f00"), "blunder": ("X", "#b33c00")}
_WIDE, _NARROW = 7.0, 5.0  # Inches


def course(values: Mapping[str, Sequence[float]], marks: Mapping[int, tuple[str, str]], in_points: bool) -> Markup:
    """Some players' expected scores after each turn. `marks` has a turn's mark, and the player whose line gets it."""
    axes = _axes(_NARROW, 3.0)
    first = next(iter(values.values()))
    numbers = range(len(first))
    for player, line in values.items():
        several = len(values) > 1
        axes.plot(numbers, line, clip_on=False, color=None if several else _BLUE, label=_literal(player) * several)
    if len(values) == 1 and not in_points:
        axes.fill_between(numbers, first, 0.5, color=_BLUE, alpha=0.15, linewidth=0)
        axes.axhline(0.5, color=_GREY, linewidth=0.8)
    for mark, (marker, color) in _MARKERS.items():
        if turns := [number for number in marks if marks[number][0] == mark]:
            heights = [values.get(marks[number][1], first)[number] for number in turns]
            axes.plot(turns, heights, marker, color=color, markeredgecolor=_INK, ms=7, label=mark, clip_on=False)
    if marks or len(values) > 1:
        axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=3, frameon=False, handletextpad=0, columnspacing=1)
    axes.set(xlim=(0, max(len(first) - 1, 1)), xlabel="turn")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    if not in_points:
        axes.set(ylim=(0, 1))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    return _image(axes, f"The expected score of {', '.join(values)} after each turn")


def scores(
    rows: Sequence[tuple[str, Estimate | None, float | None]],
    meaning: str,
    even: Sequence[float] | None,
    *,
    wide: bool = False,
) -> Markup:
    """For each label a score with its interval and, if known, its exact value. Points have no `even` shares."""
    axes = _axes(_WIDE if wide else _NARROW, 1.2 + 0.24 * len(rows))
    for share in even or ():
        axes.axvline(share, color=_GREY, linewidth=0.8)
    if played := [(height, score) for height, (_, score, _) in enumerate(rows) if score]:
        heights, means, lows, highs = zip(*((height, *score) for height, score in played), strict=True)
        axes.hlines(heights, lows, highs, color=_BLUE)
        axes.plot(means, heights, "o", color=_BLUE, label="as played", clip_on=False)
    if solved := [(exact, height) for height, (_, _, exact) in enumerate(rows) if exact is not None]:
        axes.plot(*zip(*solved, strict=True), "D", color=_INK, fillstyle="none", label="perfect play", clip_on=False)
        axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=2, frameon=False)
    axes.set_yticks(range(len(rows)), [_literal(label) for label, _, _ in rows])
    axes.set(ylim=(len(rows) - 0.4, -0.6), xlabel=_literal(meaning))
    if even is not None:
        axes.set_xlim(0, 1)
        axes.xaxis.set_major_formatter(PercentFormatter(1))
    return _image(axes, meaning)


def lengths(games_by_turns: Mapping[int, int]) -> Markup:
    axes = _axes(_NARROW, 2.6)
    shortest, longest = min(games_by_turns), max(games_by_turns)
    width = 2 * ((longest - shortest) // 50 + 1)  # Even, or a side that wins more would make a comb of it.
    edges = [edge - 0.5 for edge in range(shortest, longest + width + 1, width)]
    axes.hist(list(games_by_turns), edges, weights=list(games_by_turns.values()), color=_BLUE, edgecolor="white")
    axes.set(xlabel="turns", ylabel="games")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True))
    return _image(axes, "How many games lasted how many turns")


def branching(by_tenth: Sequence[float | None]) -> Markup:
    axes = _axes(_NARROW, 2.6)
    known = [((tenth + 0.5) / len(by_tenth), mean) for tenth, mean in enumerate(by_tenth) if mean is not None]
    axes.plot([part for part, _ in known], [mean for _, mean in known], "o-", color=_BLUE, clip_on=False)
    axes.set(xlim=(0, 1), ylim=(0, None), xlabel="part of the game played", ylabel="legal moves")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    return _image(axes, "The mean number of legal moves as a game goes on")


def _literal(text: str) -> str:
    """A user's text, short, and not to be taken for a formula."""
    return printable(text if len(text) <= 48 else f"{text[:45]}...").replace("$", r"\$")


def _axes(width: float, height: float) -> Axes:
    axes = Figure((width, height), layout="constrained").add_subplot()
    axes.spines[["top", "right"]].set_visible(False)
    return axes


def _image(axes: Axes, description: str) -> Markup:
    assert isinstance(axes.figure, Figure)
    picture = render(axes.figure, "svg", metadata={"Date": None})
    return tag("img", src=f"data:image/svg+xml;base64,{base64.b64encode(picture).decode()}", alt=description)
