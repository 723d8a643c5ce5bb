import csv
import json
import os
import pty
import termios
from contextlib import suppress
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

import trellis
from tests.arena.matches import count_lines, python_rogue, started
from tests.support import ROOT, run
from trellis.cli.main import group


def invoke(*arguments):
    return CliRunner().invoke(group, list(map(str, arguments)), catch_exceptions=False)


def tournament(out, *agents, flags=()):
    specs = [f"--agent={spec}" for spec in agents]
    return invoke("tournament", "connect4", *specs, "--games=10", "--workers=1", f"--out={out}", *flags)


def test_json_is_all_that_is_printed_and_standings_repeat_it(tmp_path):
    agents = ["--agent", "random", "--agent", "greedy:name=keen"]
    done = run("tournament", "connect4", *agents, "--games", 20, "--out", tmp_path, "--seed", 3, "--json")
    assert (done.returncode, done.stderr) == (0, "")
    data = json.loads(done.stdout)
    best, worst = data["standings"]
    assert (data["games"], best["agent"], best["name"], worst["agent"]) == (20, "greedy:name=keen", "keen", "random")
    assert best["games"] == best["wins"] + best["draws"] + best["losses"] == 20
    assert best["elo_low"] < best["elo"] < best["elo_high"]
    assert json.loads(invoke("standings", tmp_path, "--json").stdout) == data


def test_the_report_has_a_cross_table_sides_and_forfeits(tmp_path):
    text = tournament(tmp_path, "greedy", "random", python_rogue("illegal") + ",name=cheat", flags=["--games=2"]).stdout
    lines = [" ".join(line.split()) for line in text.splitlines()]
    assert "3 cheat +0 =0 -2 +0 =0 -2 ·" in lines
    assert any(line.startswith("x scored 50.0%") for line in lines)
    assert any(line.startswith("cheat forfeited 4 games, first game 2: o played an illegal move") for line in lines)


def test_a_test_that_runs_out_of_games_says_undecided(tmp_path):
    assert tournament(tmp_path, "random", "random", flags=["--sprt", "-5,5"]).stdout.endswith("undecided\n")


def test_a_terminal_gets_a_live_bar_with_the_standing(tmp_path):
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 120))
    arguments = ["connect4", "--agent=greedy", "--agent=random", "--games=10", "--workers=1", f"--out={tmp_path}"]
    shown = b""
    with started("trellis.cli", "tournament", *arguments, stdout=terminal, stderr=terminal,
                 env=os.environ | {"TQDM_MININTERVAL": "0"}):  # fmt: skip
        os.close(terminal)
        with suppress(OSError):
            while chunk := os.read(screen, 4096):
                shown += chunk
    os.close(screen)
    assert any("10/10" in line and "greedy " in line for line in shown.decode().split("\r"))


def test_names_stay_text_in_a_spreadsheet_and_a_plot(tmp_path):
    tournament(tmp_path, "greedy:name==1+1", r"random:name=<b>$\x$é")
    invoke("standings", tmp_path, "--csv", tmp_path / "s.csv", "--plot", tmp_path / "s.svg")
    best, worst = csv.DictReader((tmp_path / "s.csv").read_text(encoding="utf-8-sig").splitlines())
    assert (best["name"], worst["name"]) == ("'=1+1", r"<b>$\x$é")
    assert float(worst["elo"]) == -float(best["elo"]) < 0
    assert ElementTree.parse(tmp_path / "s.svg").getroot().tag.endswith("svg")
    with pytest.raises(trellis.PositionError, match=r"ends in \.png"):
        invoke("standings", tmp_path, "--plot", tmp_path / "s.gif")


def test_selfplay_writes_records_and_shards(tmp_path):
    text = invoke("selfplay", "connect4", "--games", 3, "--out", tmp_path, "--nodes", 20, "--workers", 1).stdout
    assert text.startswith("connect4: 3 games")
    assert (count_lines(tmp_path), [path.name for path in tmp_path.glob("shards/*")]) == (3, ["000000-3.npz"])


def test_the_example_file_runs(tmp_path):
    flags = ["--games=1", "--workers=1", f"--out={tmp_path}", "--json"]
    data = json.loads(invoke("tournament", ROOT / "examples/agents/match.toml", *flags).stdout)
    assert (data["games"], data["forfeits"]) == (3, 0)


def test_a_toml_file_may_name_the_folder(tmp_path):
    (tmp_path / "run.toml").write_text('game = "connect4"\nagent = "random"\ngames = 2\nworkers = 1\nOut = "run"')
    invoke("selfplay", tmp_path / "run.toml")
    assert count_lines(tmp_path / "run") == 2


def test_a_bad_spec_gives_one_message_and_status_2(tmp_path):
    done = run(
        "tournament", "connect4", "--agent=random", "--agent=mcts:nodes=x", "--out=run", "--workers=1", cwd=tmp_path
    )
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert "'mcts:nodes=x'" in done.stderr
    assert not list(tmp_path.iterdir())


def test_a_folder_must_be_named_and_must_hold_a_run(tmp_path):
    assert "Missing option '--out'" in invoke("tournament", "connect4", "--agent=random", "--agent=random").stderr
    assert "Missing option '--out'" in invoke("tournament", ROOT / "examples/agents/match.toml").stderr
    with pytest.raises(trellis.PositionError, match="not the folder of a run"):
        invoke("standings", tmp_path)


@pytest.mark.filterwarnings("error")
def test_a_name_in_any_script_is_plotted_without_a_warning_and_an_svg_keeps_it(tmp_path, caplog):
    tournament(tmp_path, "greedy:name=围棋🀄", "random:name=खेल", flags=["--games=2"])
    for kind in ("png", "pdf", "svg"):
        assert invoke("standings", tmp_path, "--plot", tmp_path / f"s.{kind}").stderr == ""
    assert not caplog.records
    picture = (tmp_path / "s.svg").read_text()
    assert "围棋🀄</text>" in picture or "LastResort" not in picture
