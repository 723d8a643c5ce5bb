"""--option, --number, --line and --step, and the places that a command refuses to write to."""

import json
import signal

import click
import pytest
from click.testing import CliRunner

import trellis
from trellis.cli.main import group
from trellis.rules.wording import points, signed

GAMES = [{"game": "connect4", "moves": moves, "info": {"number": n}} for n, moves in [(1, "123"), (10, "7"), (0, "45")]]


def invoke(arguments, typed=None):
    return CliRunner().invoke(group, arguments.split(), input=typed, catch_exceptions=False)


def call(arguments, typed=None):
    result = invoke(arguments, typed)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "run").mkdir()
    (tmp_path / "run/games.jsonl").write_text("\n\n".join(map(json.dumps, GAMES)))
    return tmp_path


@pytest.mark.parametrize(
    "arguments",
    [
        *(f"{name} cups" for name in ("analyze", "solve", "evaluate", "show", "moves", "new", "review", "play")),
        *(f"{name} cups" for name in ("check", "bench", "ugi", "gtp", "serve")),
        *(f"{name} cups --out new" for name in ("balance", "selfplay", "train")),
        "perft cups 1",
        "tournament cups --agent random --agent random --out new",
    ],
)
def test_every_command_reads_options(arguments):
    try:
        message = invoke(f"{arguments} --option colums=6").stderr
    except trellis.PositionError as error:
        message = str(error)
    assert "did you mean 'columns'?" in message


def test_options_beat_those_of_a_file_before_its_moves_are_read(folder):
    (folder / "p.json").write_text('{"game": "cups", "options": {"Columns": 7, "rows": 3}, "moves": "p@a2"}')
    assert json.loads(call("new p.json --option columns=6"))["options"] == {"rows": 3, "columns": 6}
    (folder / "p.json").write_text('{"game": "cups", "moves": "p@a5"}')
    assert json.loads(call("new p.json --option rows=5"))["moves"] == ["p@a5"]


def test_options_reach_the_game_of_a_match_file(folder):
    (folder / "match.toml").write_text('game = "cups"\nagents = ["random", "random"]\ngames = 2\nworkers = 1')
    call("tournament match.toml --option columns=6 --out played")
    assert json.loads(call("new played --number 1"))["options"] == {"columns": 6}


@pytest.mark.parametrize(
    ("source", "moves"),
    [
        ("run --number 0", "45"),
        ("run --number 1", "123"),
        ("run/games.jsonl --number 10", "7"),
        ("run --line 3", "7"),
        ("run --number 1 --step 0", ""),
        ("run --line 1 --step 2 --moves 6", "126"),
    ],
)
def test_one_game_of_many_is_chosen(source, moves):
    assert json.loads(call(f"new {source}"))["moves"] == list(moves)
    for command in ("show", "evaluate"):
        assert call(f"{command} {source}") == call(f"{command} connect4 --moves={moves}")


def test_analyze_and_review_take_a_folder():
    assert len(call("analyze run --nodes 10").splitlines()) == 3
    assert json.loads(call("analyze run --line 3 --nodes 10 --json"))["to_move"] == "o"
    assert len(json.loads(call("review run --number 1 --nodes 10 --json"))["turns"]) == 3


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("run", "holds several positions, not one; choose with --line N"),
        ("run --number 2", "holds no game with the number 2"),
        ("run --line 2", "line 2: is blank"),
        ("run --line 6", "line 5 is the last, so there is no line 6"),
        ("connect4 --line 1", "connect4: is one position"),
        ("run --line 1 --step 4", "line 1: --step: expected a whole number from 0 to 3"),
    ],
)
def test_a_choice_that_is_not_there_is_refused(source, cause):
    with pytest.raises(trellis.PositionError, match=cause):
        call(f"show {source}")


def test_a_folder_does_not_hide_the_game_that_it_is_named_after(folder):
    (folder / "run").rename(folder / "connect4")
    assert json.loads(call("new connect4"))["moves"] == []
    assert json.loads(call("new connect4/ --number 10"))["moves"] == ["7"]


def test_playing_on_from_an_earlier_step_leaves_the_saved_game_whole(folder):
    call("play connect4 --side both --out saved.json", "4\n5\n6\n")
    call("play saved.json --step 1", "1\n")
    assert [trellis.load(name).history for name in ("saved.json", "connect4-1.json")] == [tuple("456"), tuple("41")]


@pytest.mark.parametrize("place", ["none/x.svg", "run", "run/games.jsonl/x.svg", "x" * 300])
def test_every_file_to_be_written_is_checked_before_the_input_is_even_read(place):
    context = click.Context(group)
    flags = [
        f"{name} none.json {flag.opts[0]}"
        for name in group.list_commands(context)
        for flag in group.get_command(context, name).params
        if flag.name in ("out", "csv", "plot") and flag.metavar != "DIR"
    ]
    assert len(flags) >= 7
    for flag in flags:
        with pytest.raises(trellis.PositionError, match="cannot be written"):
            call(f"{flag} {place}")


def test_ctrl_c_during_the_build_of_a_table_has_status_130(folder, monkeypatch):
    def interrupt(position, *, on_build, **settings):
        return solve(position, on_build=lambda fraction: fraction or signal.raise_signal(signal.SIGINT), **settings)

    solve = trellis.solve
    monkeypatch.setattr(trellis, "solve", interrupt)
    monkeypatch.setenv("TRELLIS_CACHE", str(folder))
    assert group.main(["solve", "cups", "--option", "die=5"], standalone_mode=False) == 130


def test_no_change_has_no_sign():
    assert [points(change) for change in (0, 0.0004, -0.0004, 0.001, -0.25)] == ["0.0", "0.0", "0.0", "+0.1", "-25.0"]
    assert signed(-0.4, 0) == "0"
