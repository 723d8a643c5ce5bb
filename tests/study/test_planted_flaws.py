"""A study finds the flaws that were put into a game, and no others."""

import random

import pytest

import trellis
from tests.plugins.sample_games import start
from tests.study.planted import Needle, Privilege, Raffle, Stall, Toll
from trellis.rules.position import unwrap
from trellis.study.balance_page import balance_page
from trellis.study.balance_words import endings, summary, verdict
from trellis.study.balancing import SKIPPABLE, balance
from trellis.study.estimates import RISK
from trellis.study.sides import Seating, Sides
from trellis.study.verdicts import judgement


def study(game, *parts, games=60, nodes=16, **settings):
    skip = [part for part in SKIPPABLE if part not in parts]
    return balance(game, games=games, nodes=nodes, skip=skip, workers=1, **settings)


def kinds(found):
    return {row.kind: row for row in found.variants[0].actions}


def test_a_kind_of_move_that_is_never_legal():
    found = study(start(Raffle, flaw="ghost"))
    ghost, ticket = kinds(found)["ghost"], kinds(found)["ticket"]
    assert (ghost.available.mean, ghost.chosen, ticket.available.mean) == (0, None, 1)
    assert 0 < ghost.games_available.high < 0.1
    assert [text for text in found.findings if "“" in text] == ["“ghost” was never legal in 60 games."]


def test_a_kit_game_names_its_own_kinds_and_not_those_of_chance():
    assert "pass" in unwrap(trellis.load({"game": "quoridor"}))[0].move_kinds
    assert set(kinds(study(trellis.load({"game": "pig", "options": {"goal": 5}}), games=2))) == {"roll", "hold"}


@pytest.mark.parametrize(("players", "loss"), [(2, 1 / 2 * 1 / 2), (3, 1 / 3 * 2 / 3)])
def test_a_kind_of_move_that_always_wins(players, loss):
    """A side has the bomb in its share of the games, and without it falls back to its share of the wins."""
    found = study(start(Raffle, flaw="bomb", players=players), "bans", games=100)
    bomb, spare = kinds(found)["bomb"], kinds(found)["spare"]
    assert (bomb.games_available.mean, bomb.chosen.mean, bomb.first_user.mean) == (1, 1, 1)
    assert 0 < bomb.loss.low < loss < bomb.loss.high
    assert spare.loss.low <= 0 <= spare.loss.high
    assert [text.split()[0] for text in found.findings if "decides the game" in text] == ["“bomb”"]


def test_the_loss_of_a_kind_is_that_of_the_sides_that_have_it():
    found = study(start(Privilege), "bans", "checks", games=12)
    assert kinds(found)["claim"].loss.mean == 1
    assert "won from behind" not in dict(summary(found.variants[0]).rows)
    assert any("too few to tell" in text for text in found.findings)


@pytest.mark.parametrize(
    ("options", "side"),
    [
        ({}, "bob"),
        ({"players": 3}, "cy"),
        ({"players": 3, "mode": "points"}, "cy"),
        ({"players": 4, "mode": "teams"}, "them"),
    ],
)
def test_a_seat_with_an_edge(options, side):
    found = study(start(Raffle, edge=14, **options), games=80)
    assert verdict(found.variants[0]).startswith(f"favours {side} ")
    assert any(f"favours {side}" in text for text in found.findings[:2])
    seats = found.variants[0].seats
    assert sum(seat.score.mean for seat in seats) == pytest.approx(1)
    if options.get("mode") == "points":
        assert [seat.points.mean for seat in seats] == pytest.approx([10 * seat.score.mean + 1 for seat in seats])


@pytest.mark.parametrize("options", [{"players": 1}, {"players": 1, "mode": "points"}, {"players": 4, "mode": "teams"}])
def test_every_part_of_a_study_takes_any_table(options):
    whole = study(start(Raffle, **options), *SKIPPABLE, games=24)
    (found,) = whole.variants
    truth = {"points": 3.5, "teams": 0.5}.get(options.get("mode"), 0.25)
    assert found.score.low < truth < found.score.high
    assert len(found.skill) == (0 if options["players"] == 1 else 2)
    assert (len(found.levels), found.blunders.mean) == (2, 0)
    if options.get("mode") == "points":
        assert f"scores {found.score.mean:.2f} (" in balance_page(whole)


def test_a_fair_game_is_called_fair():
    found = study(start(Raffle, mode="points"), games=800, opening_steps=2)
    assert verdict(found.variants[0]) == "fair as played"


@pytest.mark.parametrize("players", [2, 4])
def test_a_fair_game_is_called_unfair_no_more_often_than_stated(players):
    rng, sides, wrong = random.Random(players), Sides(start(Raffle, players=players)), 0
    wins = [[float(player == winner) for player in range(players)] for winner in range(players)]
    for _ in range(400):
        seating = Seating(sides)
        for game in range(40):
            seating.add(rng.choice(wins), game)
        wrong += judgement(seating.seats(RISK)) not in ("", "fair")
    assert 5 <= wrong <= 400 * RISK + 8  # Two standard errors


def test_the_difference_between_variants():
    found = study(start(Raffle), vary={"edge": [0, 16]}, games=80)
    (gap,) = found.differences
    assert gap.advantage.low < -0.4 < gap.advantage.high < 0
    assert any("Against edge=0" in text for text in found.findings)


def test_a_variant_that_brings_a_kind_of_move_to_life():
    found = study(start(Raffle), vary={"flaw": ["none", "bomb"]}, games=40)
    assert [text for text in found.findings if "is legal in" in text] == [
        "“bomb” is legal in 0% of the games with flaw=none, and in 100% with flaw=bomb."
    ]


def test_the_search_finds_the_fair_variant_and_measures_it_afresh(tmp_path):
    found = study(start(Raffle, players=3), vary={"edge": [-13, 0, 12, 20]}, fairest=True, games=80, out=tmp_path)
    assert found.candidates[0].variant == found.variants[0].variant == "edge=0"
    assert found.candidates[0].games > found.candidates[-1].games
    searched, even = (
        (tmp_path / "players=3" / run / "games.jsonl").read_text().split("\n")[0] for run in ("search", "even")
    )
    assert searched != even


def test_the_pie_rule_mends_a_game_only_if_it_has_an_even_opening():
    (even,) = study(start(Stall), "openings", pie=True, games=120).variants
    assert (even.pie.opening, even.pie.exact) == ("50", pytest.approx(0.5))
    assert even.pie.opener.low < 0.5 < even.pie.opener.high
    assert {row.move: row.standing for row in even.openings} == {"90": "best", "50": None, "10": "worst"}
    (uneven,) = study(start(Raffle, edge=12, mode="points"), pie=True).variants
    assert uneven.pie.opener.low < 0.2 < uneven.pie.opener.high < 0.5
    assert any("edge to the player who chooses" in text for text in uneven.findings)
    with pytest.raises(trellis.PositionError, match="the pie rule cannot take raffle, which is for 3 players"):
        study(start(Raffle, players=3), pie=True)


def test_among_openings_of_one_exact_value_the_pie_rule_offers_the_most_even_as_played():
    (found,) = study(start(Toll), "openings", pie=True, games=30, engine="mcts:plain=1").variants
    assert {row.exact for row in found.openings} == {1}
    assert found.pie.opening == "hard"


def test_a_small_game_with_cycles_or_teams_gets_exact_figures():
    (pig,) = study(trellis.load({"game": "pig", "options": {"goal": 2}}), "openings", games=2).variants
    assert pig.exact == pig.openings[0].exact == pytest.approx(6 / 7)
    (teams,) = study(start(Privilege, partnered=True), games=2).variants
    assert (teams.starter, teams.exact) == ("us", 1)


def test_comebacks_are_shown_only_after_the_checks():
    checked, unchecked = (study(start(Raffle), *parts, games=8).variants[0] for parts in (["checks"], []))
    assert "won from behind" in dict(summary(checked).rows)
    assert "won from behind" not in dict(summary(unchecked).rows)


def test_forty_games_do_not_vouch_for_the_engine():
    found = study(start(Raffle, mode="points"), "checks", games=44)
    assert any("too few to tell" in text for text in found.findings)


def test_one_who_plays_alone_for_points_is_no_winner():
    (found,) = study(start(Raffle, players=1, mode="points"), games=2).variants
    assert "winner" not in endings(found).rows[0]


def test_openings_stand_out_by_their_games_where_nothing_is_proven():
    (found,) = study(start(Stall, points=True), "openings", games=130).variants
    assert {row.move: row.standing for row in found.openings} == {"90": "best", "50": None, "10": "worst"}
    assert found.exact is None


def test_an_engine_too_weak_to_judge_says_so_and_claims_no_comebacks():
    found = study(start(Needle), "checks", engine="mcts:plain=1", games=60, nodes=32)
    (variant,), (warning,) = found.variants, [text for text in found.findings if "too weak" in text]
    assert variant.blunders.low > 0.2
    assert variant.levels[1].changes["first"].low > 0
    assert "it blunders in" in warning
    assert "with 4 times the thinking the score of first moves by +" in warning
    assert "won from behind" not in dict(summary(variant).rows)
