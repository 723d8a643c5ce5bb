"""`trellis review`: the errors and the luck in a game's record, or a player's habits in many."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from trellis.base.document import display_name
from trellis.base.errors import PositionError, printable, quote
from trellis.cli import interruption, options
from trellis.cli.output import complain, print_json
from trellis.cli.progress import interruptible, progress_bar
from trellis.rules import sources
from trellis.rules.position import Position

if TYPE_CHECKING:
    from trellis.study.reviewing import Review


@click.command("review")
@click.argument("records", metavar="RECORD...", nargs=-1, required=True)
@options.effort
@click.option("--player", metavar="NAME", help="Of several games, rate only this person, agent or side.")
@options.engine
@click.option("--time", type=options.Seconds(), help="For each search, in place of --effort; runs then differ.")
@options.nodes
@options.depth
@click.option("--threads", type=options.Whole(1), metavar="N", help="Search threads.  [default: 1]")
@options.memory
@options.seed
@options.weights
@options.choice
@options.moves
@click.option(
    "--out", type=options.Destination(), metavar="FILE.html", help="Also write a page with a graph and diagrams."
)
@options.as_json
def command(
    records: tuple[str, ...],
    player: str | None,
    choice: options.Choice,
    moves: str | None,
    out: str | None,
    as_json: bool,
    **settings: Any,
) -> int:
    """Find the errors and the luck in a game, and say why each error is one.

    RECORD is a position file with moves, or a run's folder with --number. Several records, a folder or a .jsonl file
    give each player's error rate and recurring mistakes. Ctrl-C prints what has been reviewed so far.
    """
    if out is not None and not out.lower().endswith((".html", ".htm")):
        raise PositionError(f"{printable(out)}: the page's name must end in .html")
    if len(records) == 1 and choice.singles_out and player is None:
        return _review_one(records[0], choice.position(records[0], moves), out, as_json, settings)
    entries = [
        entry for record in records for entry in (choice.entries if choice.singles_out else sources.records)(record)
    ]
    if len(entries) == 1 and player is None and not sources.is_plain_folder(records[0]):
        return _review_one(records[0], choice.load(entries[0], moves), out, as_json, settings)
    return _review_many(entries, lambda entry: choice.load(entry, moves), player, out, as_json, settings)


def _review_one(record: str, position: Position, out: str | None, as_json: bool, settings: dict[str, Any]) -> int:
    from trellis.cli.reviews import print_review
    from trellis.study.reviewing import review

    if not position.history:
        raise PositionError(f"{printable(display_name(record))}: moves: there are none to review")
    with interruptible() as stop, progress_bar("reviewing") as advance:
        advance(0)
        found = review(position, stop=stop, progress=lambda so_far: advance(so_far.fraction), **settings)
    print_json(found.to_dict()) if as_json else print_review(found)
    if out is not None:
        from trellis.study.review_page import review_page

        _write(out, review_page(found))
    return 0 if found.fraction == 1 else interruption.STATUS


def _review_many(
    entries: list[sources.Entry],
    load: Callable[[sources.Entry], Position],
    player: str | None,
    out: str | None,
    as_json: bool,
    settings: dict[str, Any],
) -> int:
    """A bad record costs a message and the exit status, not the others."""
    from trellis.cli.reviews import print_profiles
    from trellis.study import habits, reviewing

    reviews: list[tuple[str, Review]] = []
    status, names = 0, dict[str, None]()
    with interruptible() as stop, progress_bar("reviewing") as advance:
        for done, entry in enumerate(entries):
            advance(done / len(entries))
            try:
                position = load(entry)
            except PositionError as error:
                status = 2
                complain(str(error))
                continue
            names |= dict.fromkeys(habits.names_in(position).values())
            if position.history and habits.sides_played(position, player):
                reviews.append((printable(entry.place), reviewing.review(position, stop=stop, **settings)))
            if stop.is_set():
                status = interruption.STATUS
                break
    if not reviews:
        absent = player is not None and names
        cause = f"--player: no game has {quote(player)}; they have {', '.join(names)}" if absent else None
        raise PositionError(cause or "no record has moves to review")
    profiles = habits.profiles(reviews, player)
    efforts = dict.fromkeys(review.effort for _, review in reviews if review.effort)
    if as_json:
        summary = {"format": reviewing.FORMAT, "games": len(reviews), "complete": not status}
        players = [profile.to_dict() for profile in profiles]
        print_json(summary | {"efforts": [effort.to_dict() for effort in efforts], "players": players})
    else:
        print_profiles(profiles, [effort.words for effort in efforts])
    if out is not None:
        from trellis.study.review_page import profiles_page

        _write(out, profiles_page(profiles, [effort.words for effort in efforts]))
    return status


def _write(out: str, page: str) -> None:
    from trellis.base.storage import write_atomically

    write_atomically(out, page.encode())
    click.echo(f"wrote {printable(out)}", err=True)
