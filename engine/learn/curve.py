"""The picture of a training run's progress."""

import io
from collections.abc import Sequence

from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from trellis.learn.checkpoint import Generation


def learning_curve(game: str, generations: Sequence[Generation]) -> bytes:
    """A PNG of each candidate's Elo, above the error of its values."""
    figure = Figure(figsize=(7, 5), layout="constrained")
    strength, error = figure.subplots(2, sharex=True, height_ratios=(2, 1))
    kept = [(0, 0.0), *((each.games, each.elo) for each in generations if each.kept)]
    strength.plot(*zip(*kept, strict=True), "o-", label="best so far")
    if dropped := [(each.games, each.elo) for each in generations if not each.kept]:
        strength.plot(*zip(*dropped, strict=True), "x", label="candidate that lost its test")
    strength.set_title(f"Learning {game}", parse_math=False)
    strength.set_ylabel("Elo over the first net, at equal nodes")
    strength.legend(loc="lower right")
    error.plot([each.games for each in generations], [each.value_error for each in generations], ".-")
    error.set(xlabel="games of self-play", ylabel="error of the value")
    error.xaxis.set_major_formatter(EngFormatter())
    for axes in (strength, error):
        axes.grid(alpha=0.3)
    figure.savefig(picture := io.BytesIO(), format="png", dpi=110)
    return picture.getvalue()
