"""What the commands that run games share: their flags, the live bar, and the standings in a terminal."""

import sys
from collections.abc import Callable
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

import click

from trellis.base.errors import counted, printable
from trellis.cli.output import print_json, table
from trellis.cli.streams import echo
from trellis.rules.wording import signed

if TYPE_CHECKING:
    from trellis.arena.runner import RunProgress
    from trellis.arena.standings import Pairing, SprtState, Standing, Standings

_RUN_FLAGS = [
    ("--out", "DIR", "The folder for the games. The same command resumes it.  [required]"),
    ("--seed", "N", "Seed for openings, dice and agents.  [default: 0]"),
    ("--time", "SECONDS", "Time per move, for agents with no limit of their own."),
    ("--nodes", "N", "Nodes per move, likewise."),
    ("--depth", "D", "Depth per move, likewise."),
    ("--book", "FILE", "Openings: a .jsonl file of positions, taken in turn."),
    ("--opening-steps", "N", "Random actions that begin each game.  [default: 4; 0 with a book]"),
    ("--max-steps", "N", "Adjudicate a draw after N steps.  [default: 2000]"),
    ("--timeout", "SECONDS", "How far past its time a python: agent or a program forfeits.  [default: 10]"),
    ("--workers", "N", "Games played at once.  [default: one for each core]"),
    ("--cluster", "ADDRESS", "Play on the workers of this Dask scheduler."),
]
_NAMES_ON_BAR = 3


def run_flags(command: Callable[..., None]) -> Callable[..., None]:
    """The library reads the values, as it does those of a TOML file."""
    for flag, metavar, meaning in reversed(_RUN_FLAGS):
        command = click.option(flag, metavar=metavar, help=meaning)(command)
    return command


def play_and_report(run: Callable[..., "Standings"], game: str, as_json: bool, settings: dict[str, Any]) -> None:
    from trellis.arena.settings import names_a_folder

    if settings["out"] is None and not names_a_folder(game):
        raise click.UsageError("Missing option '--out'.", click.get_current_context())
    bar = None
    with ExitStack() as stack:

        def show(progress: "RunProgress") -> None:
            nonlocal bar
            if bar is None:
                from tqdm import tqdm

                bar = tqdm(total=progress.total, initial=progress.games, unit="game", leave=False, disable=None)
                stack.enter_context(bar)
            bar.set_postfix_str(_standing(progress), refresh=False)
            bar.update(progress.games - bar.n)

        try:
            standings = run(game, **settings, progress=show)
        except KeyboardInterrupt:
            stack.close()
            click.echo("stopped; the finished games are kept, and the same command resumes the run", err=True)
            sys.exit(130)
    print_standings(standings, as_json)


def _standing(progress: "RunProgress") -> str:
    leaders = sorted(progress.scores.items(), key=lambda entry: -entry[1])[:_NAMES_ON_BAR]
    parts = [] if progress.llr is None else [f"LLR {signed(progress.llr, 2)}"]
    parts += [counted(progress.forfeits, "forfeit")] if progress.forfeits else []
    return ", ".join([*parts, *(f"{printable(name)[:20]} {score:.1%}" for name, score in leaders)])


def print_standings(standings: "Standings", as_json: bool) -> None:
    if as_json:
        print_json(standings.to_dict())
    else:
        echo(_report(standings))
    for warning in standings.warnings:
        click.echo(f"warning: {warning}", err=True)


def _report(standings: "Standings") -> str:
    games = f"{counted(standings.games, 'game')}, {standings.distinct_games:,} distinct"
    parts = [click.style(f"{printable(standings.game)}: {games}", bold=True)]
    if standings.standings:
        parts.append(_ranking(standings.standings))
    if len(standings.standings) > 2:
        parts.append(_cross_table(standings))
    notes = [_duel(standings.pairings[0])] if len(standings.standings) == 2 and standings.pairings else []
    notes += [
        f"{printable(side.player)} scored {side.score:.1%} ({side.score_low:.1%} to {side.score_high:.1%}): "
        f"{side.wins} won, {side.draws} drawn, {side.losses} lost"
        for side in standings.sides[:1]
    ]
    if standings.adjudicated:
        notes.append(f"{counted(standings.adjudicated, 'game')} adjudicated as drawn at the step limit")
    notes += [
        printable(f"{row.name} forfeited {counted(row.forfeits, 'game')}, first {row.first_forfeit}")
        for row in standings.standings
        if row.forfeits
    ]
    if standings.forfeits and not standings.standings:
        notes.append(f"{counted(standings.forfeits, 'game')} forfeited; the records give the reasons")
    if standings.sprt:
        notes.append(_test(standings.sprt))
    return "\n\n".join(filter(None, [*parts, "\n".join(notes)]))


def _ranking(rows: "tuple[Standing, ...]") -> str:
    sides = [f"as {printable(player)}" for player in rows[0].sides]
    cells = [["", "agent", "Elo", "95% interval", "games", "won", "drawn", "lost", "score", *sides]]
    for rank, row in enumerate(rows, start=1):
        rating = ["", ""]
        if row.elo is not None and row.elo_low is not None and row.elo_high is not None:
            rating = [signed(row.elo, 1), f"{signed(row.elo_low, 1)} to {signed(row.elo_high, 1)}"]
        score = "" if row.score is None else f"{row.score:.1%}"
        counts = map(str, (row.games, row.wins, row.draws, row.losses))
        cells.append([str(rank), printable(row.name), *rating, *counts, score, *(_wdl(*s) for s in row.sides.values())])
    return table(cells, "><" + ">" * 9)


def _cross_table(standings: "Standings") -> str:
    results = {}
    for name, opponent, _, wins, draws, losses, *_ in standings.pairings:
        results[name, opponent], results[opponent, name] = _wdl(wins, draws, losses), _wdl(losses, draws, wins)
    names = [row.name for row in standings.standings]
    cells = [["", "against", *(str(rank) for rank in range(1, len(names) + 1))]]
    for rank, name in enumerate(names, start=1):
        cells.append([str(rank), printable(name), *(results.get((name, opponent), "·") for opponent in names)])
    return table(cells, "><" + ">" * len(names))


def _wdl(wins: int, draws: int, losses: int) -> str:
    return f"+{wins} ={draws} -{losses}"


def _duel(pairing: "Pairing") -> str:
    return printable(
        f"{pairing.name} against {pairing.opponent}: {signed(pairing.elo, 1)} Elo "
        f"({signed(pairing.elo_low, 1)} to {signed(pairing.elo_high, 1)}); pairs {list(pairing.pairs)}"
    )


def _test(sprt: "SprtState") -> str:
    verdicts = {"H1": f"H1 accepted, {sprt.elo1:g} Elo rather than {sprt.elo0:g}"}
    verdicts["H0"] = f"H0 accepted, {sprt.elo0:g} Elo rather than {sprt.elo1:g}"
    return (
        f"SPRT ({sprt.model}, {sprt.elo0:g} to {sprt.elo1:g}): LLR {signed(sprt.llr, 2)} "
        f"({signed(sprt.lower, 2)} to {signed(sprt.upper, 2)}): {verdicts.get(sprt.verdict, sprt.verdict)}"
    )
