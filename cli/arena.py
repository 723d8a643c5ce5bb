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
    from trellis.arena.standings import Lead, Pairing, Side, SprtState, Standing, Standings

_RUN_FLAGS = [
    ("--out", "DIR", "The folder for the games. The same command resumes it.  [required]"),
    ("--seed", "N", "Seed for openings, dice and agents.  [default: 0]"),
    ("--time", "SECONDS", "Time per move, for agents with no limit of their own."),
    ("--nodes", "N", "Nodes per move, likewise."),
    ("--depth", "D", "Depth per move, likewise."),
    ("--book", "FILE", "Openings: a .jsonl file of positions, taken in turn."),
    ("--opening-steps", "N", "Random actions that begin each game.  [default: 4; 0 with a book, or alone with dice]"),
    ("--max-steps", "N", "Stop a game after N steps.  [default: 2000 for two players]"),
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
    return ", ".join(
        [*parts, *(f"{printable(name)[:20]} {_score(score, progress.for_points)}" for name, score in leaders)]
    )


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
        parts.append(_ranking(standings))
    if len(standings.standings) > 2 and standings.pairings:
        parts.append(_cross_table(standings))
    notes = [_duel(standings.pairings[0])] if len(standings.standings) == 2 and standings.pairings else []
    notes += _leads(standings)
    if len(standings.sides) > 1 or not standings.standings:
        is_duel = len(standings.sides) == 2 and not standings.for_points
        notes += [_side(side, standings.for_points) for side in standings.sides[: 1 if is_duel else None]]
    if standings.adjudicated:
        verdict = "scored as they stood" if standings.for_points else "adjudicated as drawn"
        notes.append(f"{counted(standings.adjudicated, 'game')} {verdict} at the step limit")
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


def _ranking(standings: "Standings") -> str:
    rows = [_cells(rank, row, standings.for_points) for rank, row in enumerate(standings.standings, start=1)]
    return table(
        [[heading for heading, _ in rows[0]], *([cell for _, cell in row] for row in rows)],
        "><" + ">" * (len(rows[0]) - 2),
    )


def _cells(rank: int, row: "Standing", for_points: bool) -> list[tuple[str, str]]:
    """Each with its heading. What the agents are ranked by comes first."""
    score = "" if row.score is None else _score(row.score, for_points)
    elo = "" if row.elo is None else signed(row.elo, 1)
    cells, games = [("", str(rank)), ("agent", printable(row.name))], ("games", str(row.games))
    results = [("won", str(row.wins)), ("drawn", str(row.draws)), ("lost", str(row.losses))]
    if for_points or len(row.sides) == 1:
        interval = _between(row.score_low, row.score_high, lambda value: _score(value, for_points))
        cells += [("points" if for_points else "score", score), ("95% interval", interval), games]
        return [*cells, *results, ("Elo", elo)] if len(row.sides) > 1 else cells if for_points else cells + results
    interval = _between(row.elo_low, row.elo_high, lambda value: signed(value, 1))
    sides = [(f"as {printable(side)}", _wdl(*counts)) for side, counts in row.sides.items()]
    return [
        *cells,
        ("Elo", elo),
        ("95% interval", interval),
        games,
        *results,
        ("score", score),
        *sides * (len(sides) == 2),
    ]


def _score(score: float, for_points: bool) -> str:
    return f"{score:,.2f}" if for_points else f"{score:.1%}"


def _between(low: float | None, high: float | None, show: Callable[[float], str]) -> str:
    return "" if low is None or high is None else f"{show(low)} to {show(high)}"


def _side(side: "Side", for_points: bool) -> str:
    interval = _between(side.score_low, side.score_high, lambda value: _score(value, for_points))
    text = f"{printable(side.player)} scored {_score(side.score, for_points)}{' points' * for_points} ({interval})"
    counts = side.wins, side.draws, side.losses
    return text + (": {} won, {} drawn, {} lost".format(*counts) if any(counts) else "")


def _leads(standings: "Standings") -> list[str]:
    """Of each agent over the next in the ranking that it has met."""
    leads = {(lead.name, lead.opponent): lead for lead in standings.leads}
    names, texts = [row.name for row in standings.standings], []
    for place, name in enumerate(names):
        met = (leads.get((name, other)) or leads.get((other, name)) for other in names[place + 1 :])
        if lead := next(filter(None, met), None):
            texts.append(_lead(lead, lead.name != name, standings.for_points))
    return texts


def _lead(lead: "Lead", turned: bool, for_points: bool) -> str:
    def show(value: float) -> str:
        value = -value if turned else value
        return signed(value, 2) if for_points else f"{signed(100 * value, 1)}%"

    way = -1 if turned else 1
    name, opponent = (lead.name, lead.opponent)[::way]
    low, high = (lead.lead_low, lead.lead_high)[::way]
    interval = _between(low, high, show)
    text = f"{name} against {opponent}: {show(lead.lead)}{' points' * for_points}{f' ({interval})' * bool(interval)}"
    return printable(f"{text} in {counted(lead.sets, 'set')}")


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
