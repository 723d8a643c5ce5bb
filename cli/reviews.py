"""Prints reviews for the terminal."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest

import click

from trellis.cli.output import paragraph, table, wrapped
from trellis.cli.streams import columns, echo
from trellis.rules.narration import ending_words, turn_words
from trellis.rules.wording import status
from trellis.study import review_words
from trellis.study.habits import Profile
from trellis.study.reviewing import Review, Turn

_COLORS = {"inaccuracy": "cyan", "mistake": "yellow", "blunder": "red"}
_OTHER_COLUMNS = 54  # The width that the two columns of words must leave
_ON_TOP = 3  # Mistakes that are explained
_HABITS = 6  # Of each player


def print_review(review: Review) -> None:
    for turn in review.costliest[:_ON_TOP]:
        _print_mistake(review, turn, f"Turn {turn.number}")
    width = max((columns(120) - _OTHER_COLUMNS) // 2, 20)
    heading, *lines = review_words.figures(review)
    rows = [["turn", "player", "played", *heading, "mark", "better"]]
    for turn, cells in zip(review.turns, lines, strict=True):
        mark = click.style(turn.mark, fg=_COLORS[turn.mark]) if turn.mark else ""
        played, better = wrapped(turn.words, width), wrapped(turn.better_words, width)
        rows += _side_by_side([str(turn.number)], [turn.player], played, *([cell] for cell in cells), [mark], better)
    echo(table(rows, f"><<{'>' * len(heading)}<<"))
    echo(f"\n{click.style(ending_words(review.position) or status(review.position), bold=True)}\n")
    echo(f"{table(review_words.totals(review), '<' + '>' * len(review.position.players))}\n")
    echo(click.style(paragraph(review_words.explanation(review)), dim=True))


def print_profiles(profiles: Sequence[Profile], efforts: Iterable[str]) -> None:
    echo(f"{table(review_words.ratings(profiles), '<<>>>>>>')}\n")
    for profile in (profile for profile in profiles if profile.habits):
        echo(click.style(f"{profile.name} at {profile.game}", bold=True))
        echo(f"{table(review_words.habits(profile)[: 1 + _HABITS], '<>>><')}\n")
        place, review, turn = profile.habits[0].worst
        _print_mistake(review, turn, f"{place}, turn {turn.number}")
    echo(click.style(paragraph(" ".join([review_words.PROFILE_NOTE, *efforts])), dim=True))


def _print_mistake(review: Review, turn: Turn, title: str) -> None:
    position, width = review.before(turn), min(columns(100), 100) // 2 - 2
    both = (
        [*wrapped(turn_words(position, steps), width), *wrapped(f"({' '.join(steps)})", width)]
        for steps in (turn.steps[turn.agrees_for :], turn.better[turn.agrees_for :])
    )
    echo(click.style(f"{title}: {review_words.verdict(review, turn)}", fg=_COLORS[str(turn.mark)], bold=True))
    echo(f"{table([['played', 'better'], *_side_by_side(*both)], '<<')}\n{paragraph(turn.why)}\n")


def _side_by_side(*parts: Sequence[str]) -> list[list[str]]:
    return list(map(list, zip_longest(*parts, fillvalue="")))
