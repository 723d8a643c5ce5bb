"""A review, or those of several games, as a page with diagrams. It opens on the costliest mistakes."""

from collections.abc import Iterable, Sequence

from trellis.draw import svg
from trellis.rules.contract import is_for_points
from trellis.rules.narration import ending_words, turn_words
from trellis.rules.position import unwrap
from trellis.rules.wording import change_words, status
from trellis.study import plots, review_words
from trellis.study.habits import Profile, names_in
from trellis.study.page import Markup, figure, note, page, side_by_side, table, tag
from trellis.study.reviewing import Review, Turn

MAX_DIAGRAMS = 24  # Turns, the costliest
_ON_TOP = 3  # Of those, before the graph
_HABITS_SHOWN = 3  # Of each player


def review_page(review: Review) -> str:
    position, pictured = review.position, review.costliest[:MAX_DIAGRAMS]
    players = review_words.followed(position)
    graph = plots.course(
        {player: review.values_of(player) for player in players},
        {turn.number: (str(turn.mark), turn.player) for turn in review.costliest},
        in_points=is_for_points(unwrap(position)[0]),
    )
    names = (side if name == side else f"{side} ({name})" for side, name in names_in(position).items())
    totals = table(review_words.totals(review), "<" + ">" * len(position.players))
    parts = [
        tag("p", f"{' against '.join(names)}; {ending_words(position) or status(position)}."),
        *_section("The costliest mistakes", review, pictured[:_ON_TOP]),
        tag("h2", "The course of the game"),
        side_by_side(figure(graph, f"Expected score of {', '.join(players)}"), totals),
        note(review_words.explanation(review)),
        _turn_table(review, {turn.number for turn in pictured}),
        *_section("More mistakes", review, pictured[_ON_TOP:]),
        tag("h2", "The end of the record"),
        figure(svg(position), ""),
    ]
    return page(f"Review of a game of {position.game}", parts)


def profiles_page(profiles: Sequence[Profile], efforts: Iterable[str]) -> str:
    parts = [table(review_words.ratings(profiles), "<<>>>>>>"), note(" ".join([review_words.PROFILE_NOTE, *efforts]))]
    for profile in (profile for profile in profiles if profile.habits):
        parts += tag("h2", f"{profile.name} at {profile.game}"), table(review_words.habits(profile), "<>>>=")
        for habit in profile.habits[:_HABITS_SHOWN]:
            place, review, turn = habit.worst
            parts.append(_comparison(review, turn, f"{habit.kind.capitalize()}: {place}, turn {turn.number}"))
    return page("Review of several games", parts)


def tokens(steps: Iterable[str]) -> Markup:
    return Markup(" ".join(tag("code", step) for step in steps))


def _section(title: str, review: Review, turns: Sequence[Turn]) -> list[Markup]:
    cases = [_comparison(review, turn, f"Turn {turn.number}", f"turn-{turn.number}") for turn in turns]
    return [tag("h2", title), *cases] if cases else []


def _turn_table(review: Review, pictured: set[int]) -> Markup:
    heading, *lines = review_words.figures(review)
    rows = [["turn", "player", "played", *heading, "mark", "better"]]
    for turn, cells in zip(review.turns, lines, strict=True):
        link = f"#turn-{turn.number}" if turn.number in pictured else ""
        mark = tag("a", turn.mark, class_=turn.mark, href=link) if turn.mark else ""
        played = tag("span", turn.words, title=" ".join(turn.steps))
        better = tag("strong", turn.better_words) if turn.mark else ""
        rows.append([str(turn.number), turn.player, played, *cells, mark, better])
    return table(rows, f"><={'>' * len(heading)}<=")


def _comparison(review: Review, turn: Turn, title: str, anchor: str = "") -> Markup:
    """The steps played beside the better ones, from the position in which the player chose."""
    position, mark = review.before(turn), tag("span", str(turn.mark), class_=str(turn.mark))

    def diagram(label: str, steps: Sequence[str]) -> Markup:
        caption = tag("span", f"{label}: {turn_words(position, steps)}", tag("small", tokens(steps)))
        return figure(svg(position, steps), caption)

    return tag(
        "section",
        tag(
            "h3", f"{title}, {turn.player}: ", mark, f" ({change_words(position, turn.player, -turn.loss)})", id=anchor
        ),
        tag("p", turn.why),
        side_by_side(
            diagram("Played", turn.steps[turn.agrees_for :]), diagram("Better", turn.better[turn.agrees_for :])
        ),
        class_="case",
    )
