"""Puzzles as a page to print: the diagrams first, and the solutions on sheets of their own."""

from collections.abc import Sequence

from trellis.draw import svg
from trellis.rules.position import unwrap
from trellis.study.facts import sentence
from trellis.study.page import Markup, figure, page, tag
from trellis.study.puzzle import Puzzle
from trellis.study.review_page import tokens


def puzzle_page(puzzles: Sequence[Puzzle]) -> str:
    games = ", ".join(dict.fromkeys(puzzle.position.game for puzzle in puzzles))
    diagrams = (_diagram(number, puzzle) for number, puzzle in enumerate(puzzles, start=1))
    solutions = (
        tag("li", tag("strong", sentence(puzzle.words)), " ", tokens(puzzle.solution), " ", puzzle.why)
        for puzzle in puzzles
    )
    parts = [
        tag("p", _instructions(puzzles)),
        tag("div", *diagrams, class_="puzzles"),
        tag("section", tag("h2", "Solutions"), tag("ol", *solutions), class_="solutions"),
    ]
    return page(f"Puzzles: {games}", parts)


def _instructions(puzzles: Sequence[Puzzle]) -> str:
    text = "Each puzzle has one solution. Another order of its steps counts too, if it leads to the same board."
    if any(puzzle.proven for puzzle in puzzles):
        text += " A step is one action, and the steps of all players count."
    return text


def _diagram(number: int, puzzle: Puzzle) -> Markup:
    changed = unwrap(puzzle.position)[0].changed_options()
    options = (f"{name} {value}" for name, value in changed.items() if not isinstance(value, list | dict))
    aside = tag("small", ", ".join([str(puzzle.grade), *options]))
    return figure(svg(puzzle.position), tag("span", f"{number}. {puzzle.task}", aside))
