"""Tournaments for one to six players, teams and points."""

import json
from collections import Counter

import numpy as np
import pytest

import trellis
from tests.arena.matches import python_rogue, records, ugi_rogue
from tests.plugins.sample_games import start
from tests.plugins.test_players import Points, Race
from trellis.arena import export
from trellis.arena.moments import Moments
from trellis.arena.ratings import mean_interval, rate, share_interval
from trellis.arena.rotations import Rotations, Seated
from trellis.cli.arena import print_standings
from trellis.plugins import PythonGame, option, seats


class Dice(PythonGame):
    """Each player in turn sees a roll, and takes it or takes 3."""

    players = seats("ann", "bo", "cy", counts=(1, 2, 3), default=1)
    for_points = True

    def start(self):
        return (), 0

    def to_move(self, state):
        return self.players[len(state[0]) % len(self.players)] if state[1] else "chance"

    def chances(self, state):
        return {str(face): 1 / 6 for face in range(1, 7)}

    def moves(self, state):
        return ["take", "three"]

    def play(self, state, token):
        taken, roll = state
        return (taken, int(token)) if not roll else ((*taken, roll if token == "take" else 3), 0)

    def result(self, state):
        return "draw" if len(state[0]) == 6 else None

    def scores(self, state):
        return {name: sum(state[0][seat :: len(self.players)]) for seat, name in enumerate(self.players)}

    returns = scores


class Relay(Race):
    seats = option(4, "the number of players")
    teams = {"odd": ("ann", "cy"), "even": ("bo", "di")}  # noqa: RUF012


def play(game, agents, **settings):
    games = []
    return trellis.tournament(game, agents, **{"workers": 1, "on_game": games.append, **settings}), games


def seats_of(games):
    return [tuple(game["info"]["agents"]) for game in games]


def test_a_set_shares_its_dice_and_gives_each_agent_each_seat():
    _, games = play(start(Dice, players=3), ["greedy", "random", "random"], games=12)
    rolls = [tuple(game["moves"][::2]) for game in games]
    assert [rolls.index(one) for one in rolls] == [number - number % 3 for number in range(12)]
    for first in range(0, 12, 3):
        assert all(sorted(seat) == [0, 1, 2] for seat in zip(*seats_of(games[first : first + 3]), strict=True))
    assert list(Counter(seats_of(games)).values()) == [2] * 6  # So each also sits after each other equally often


@pytest.mark.parametrize(
    ("players", "agents", "gauntlet", "games", "lineups"),
    [
        (3, 2, False, 6, {(0, 0, 1): 3, (0, 1, 1): 3}),
        (3, 4, False, 4, dict.fromkeys([(0, 1, 2), (0, 1, 3), (0, 2, 3), (1, 2, 3)], 4)),
        (4, 3, True, 4, {(0, 1, 1, 1): 4, (0, 2, 2, 2): 4}),
        (6, 3, False, 6, {(0, 0, 1, 1, 2, 2): 6}),
        (1, 3, False, 2, {(0,): 2, (1,): 2, (2,): 2}),
    ],
)
def test_the_agents_share_the_seats_evenly(players, agents, gauntlet, games, lineups):
    results, played = play(start(Race, seats=players), ["random"] * agents, games=games, gauntlet=gauntlet)
    assert Counter(tuple(sorted(seats)) for seats in seats_of(played)) == lineups
    assert sum(row.games for row in results.standings) == players * len(played)


def test_the_standings_are_those_of_the_records_and_a_run_resumes(tmp_path):
    game, agents = start(Race), ["greedy", "random", "random"]
    play(game, agents, games=7, opening_steps=1, out=tmp_path)
    results, games = play(game, agents, games=30, opening_steps=1, out=tmp_path)
    assert (results, games) == play(game, agents, games=30, opening_steps=1)
    assert (results, games) == (trellis.standings(tmp_path), records(tmp_path))
    earned = Counter()
    for record in games:
        position, info = trellis.load(record), record["info"]
        assert (position.result, position.returns) == (info["result"], info["returns"])
        earned.update({info["players"][player]: share for player, share in position.returns.items()})
    assert {row.name: 30 * row.score for row in results.standings} == pytest.approx(earned)
    best, _, worst = results.standings
    assert best.name == "greedy"
    assert best.elo - worst.elo == pytest.approx(400 * np.log10(best.score / worst.score))
    assert sum(side.score for side in results.sides) == pytest.approx(1)


def test_alone_agents_are_compared_by_their_points_over_the_same_dice(tmp_path, capsys):
    results, games = play(start(Dice), ["random", "greedy"], games=40)
    assert all(one["moves"][::2] == other["moves"][::2] for one, other in zip(games[::2], games[1::2], strict=True))
    (greedy, random), (lead,) = results.standings, results.leads
    assert (greedy.name, greedy.games, greedy.elo, greedy.wins) == ("greedy", 40, None, 0)
    assert greedy.score_low < 6 * 4 < greedy.score_high
    assert random.score_low < 6 * 3.25 < random.score_high
    assert lead.lead == pytest.approx(random.score - greedy.score)
    assert lead.lead_low < -6 * 0.75 < lead.lead_high < 0
    assert lead.lead_high - lead.lead_low < np.hypot(*(row.score_high - row.score_low for row in results.standings))
    print_standings(results, as_json=False)
    assert f"greedy against random: +{-lead.lead:.2f} points (+{-lead.lead_high:.2f} to" in capsys.readouterr().out
    export.write_plot(results, tmp_path / "points.svg")
    assert "Mean points" in (tmp_path / "points.svg").read_text()


def test_a_spare_seat_in_a_set_of_good_dice_wins_no_points():
    results, _ = play(start(Dice, players=3), ["greedy", "greedy"], games=12, opening_steps=0)
    assert results.standings[0].score == pytest.approx(results.standings[1].score)


@pytest.mark.parametrize("game", [(Dice, {}), (Dice, {"players": 2}), (Race, {"seats": 1}), (Race, {"seats": 6})])
def test_a_single_game_can_be_reported(game, capsys):
    results, _ = play(start(game[0], **game[1]), ["random", "greedy"], games=1)
    print_standings(results, as_json=False)
    assert "greedy" in capsys.readouterr().out
    assert json.loads(json.dumps(results.to_dict(), allow_nan=False))["games"] == results.games


def test_two_teams_play_a_duel():
    results, games = play(start(Relay), ["greedy", "random"], games=6, opening_steps=1, sprt=(0, 5))
    assert seats_of(games) == [(0, 1, 0, 1), (1, 0, 1, 0)] * 3
    for record in games:
        assert record["info"]["score"] == {"odd": 1, "draw": 0.5, "even": 0}[trellis.load(record).result]
    assert [side.player for side in results.sides] == ["odd", "even"]
    assert sum(results.pairings[0].pairs) == 3


def test_the_others_share_the_win_after_a_forfeit():
    results, games = play(start(Race), [python_rogue("illegal"), "random"], games=3, gauntlet=True, opening_steps=0)
    assert [game["info"]["loser"] for game in games] == ["ann", "bo", "cy"]
    assert games[1]["info"]["returns"] == {"ann": 0.5, "bo": 0, "cy": 0.5}
    assert [(row.score, row.forfeits) for row in results.standings] == [(0.5, 0), (0, 3)]


def test_points_count_as_they_stand_at_the_step_limit():
    _, (game,) = play(start(Dice), ["greedy"], games=1, max_steps=4)
    assert (game["info"]["end"], game["info"]["returns"]) == ("adjudicated", trellis.load(game).scores)


def test_a_clock_runs_for_each_player():
    assert play(start(Race, seats=6), ["random"] * 2, games=2, clock="1000+0", opening_steps=0)[0].forfeits == 0


@pytest.mark.parametrize(
    ("game", "settings", "cause"),
    [
        (Race, {"sprt": (0, 5)}, "sprt: the test needs two sides that play for one win, and race has 3 sides"),
        (Points, {"sprt": (0, 5), "options": {"seats": 2}}, "points is played for points"),
        (Race, {"agents": ["random"] * 40}, "40 agents make 9,880 tables of 3"),
        (Race, {"agents": ["random", "alphabeta"]}, "alphabeta cannot take race, which is for 3 players"),
        (Race, {"agents": ["random", ugi_rogue()]}, "UGI cannot take race, which is for 3 players"),
        (Race, {"agents": ["random", "uci:none"]}, "UCI cannot take race, which is for 3 players"),
        (Race, {"agents": ["random", "gtp:none"]}, "GTP cannot take race, which is for 3 players"),
    ],
)
def test_what_needs_two_sides_says_so(game, settings, cause):
    with pytest.raises(trellis.PositionError, match=cause):
        play(start(game), **{"agents": ["random"] * 2, **settings})


@pytest.mark.parametrize("change", [{"returns": {"ann": 1}}, {"agents": [0, 1]}, {"agents": [0, 0, 1]}])
def test_a_record_that_does_not_fit_is_refused(change, tmp_path):
    _, games = play(start(Race), ["random"] * 3, games=2, out=tmp_path)
    games[1]["info"] |= change
    (tmp_path / "games.jsonl").write_text("".join(json.dumps(game) + "\n" for game in games))
    with pytest.raises(trellis.PositionError, match="line 2: its agents"):
        trellis.standings(tmp_path)


def simulated(rng, strengths, sets, decided, streaky):
    """In a share `decided` of the sets the dice pick the winning seat, and in a share `streaky` one agent wins all."""
    count = len(strengths)
    rotations, odds = Rotations(count, count), np.array(strengths) / sum(strengths)
    for index, (luck, seat) in enumerate(zip(rng.random(sets), rng.integers(2, size=sets), strict=True)):
        winners = rng.choice(count, count, p=odds)
        for turn in range(count):
            agents = [(side - turn) % count for side in range(count)]
            winner = agents[seat] if luck < decided else winners[0 if luck > 1 - streaky else turn]
            shares = [float(agent == winner) for agent in agents]
            rotations.add(Seated(count * index + turn, agents, shares, shares))
    return rotations.sums(), decided / count + (1 - decided) * odds


def coverage(runs, *conditions):
    """Of the ratings, of the shares of the win, and of the first agent's lead over the second."""
    rng, covered = np.random.default_rng(1), ([], [], [])
    for _ in range(runs):
        sums, shares = simulated(rng, *conditions)
        elos = 400 * (np.log10(shares) - np.log10(shares).mean())
        intervals = (
            zip(elos, [rating[1:] for rating in rate(sums.lineups, len(shares))], strict=True),
            [(shares[0], share_interval(sums.agents[0]))],
            [(shares[0] - shares[1], mean_interval(sums.leads[0, 1], 1))],
        )
        for hits, pairs in zip(covered, intervals, strict=True):
            hits += [low <= truth <= high for truth, (low, high) in pairs]
    return [np.mean(hits) for hits in covered]


@pytest.mark.parametrize("conditions", [((4, 2, 1), 34, 0.6, 0), ((3, 2, 2, 1), 25, 0, 0.4)])
def test_intervals_cover_the_truth_95_times_in_100(conditions):
    assert coverage(80, *conditions) == pytest.approx([0.95] * 3, abs=0.045)


def test_the_interval_of_mean_points_covers_the_truth_95_times_in_100():
    runs = np.random.default_rng(1).gamma(4, 250, size=(400, 20))
    intervals = [mean_interval(Moments.of(((1, points), 1) for points in run)) for run in runs.tolist()]
    assert np.mean([low < 1000 < high for low, high in intervals]) == pytest.approx(0.95, abs=0.025)


def test_ratings_that_explain_the_wins_at_all_tables_are_found_exactly():
    strengths, results = np.array([1, 2, 6, 3]), {}
    for lineup in [(0, 1, 2), (1, 2, 3), (0, 3, 3)]:
        results[lineup] = Moments.of([((3, *3 * strengths[[*lineup]] / strengths[[*lineup]].sum()), 50)], totals=3)
    expected = 400 * np.log10(strengths)
    assert [rating.elo for rating in rate(results, 4)] == pytest.approx(expected - expected.mean())
