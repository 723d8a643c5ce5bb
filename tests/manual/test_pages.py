"""Follows each page of the manual from top to bottom, in a folder that holds only the examples.

Every `sh`, `console` and `python` block runs, with the budgets of quickly.sh. In shown output `...` is any text.
"""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from tests.manual.pages import PAGES, blocks, commands, mentions, tutorial_code
from tests.support import ROOT, run

# What cannot run here, by a pattern that is found in it, and why.
NOT_RUN = {
    r"^make ": "builds the project and runs these very tests",
    r"^pip install ": "changes the environment; .ci/wheel installs the package and the Cython example",
    r"^trellis check pig": "needs that example installed, as it is in tests/plugins/test_compiled_games.py",
    r"^dask |--cluster tcp://": "takes a fixed port; tests/workers starts a cluster of its own",
    r"^python -m bench.strength recalibrate": "rewrites the shipped weights",
}
# The pages whose blocks of Python add up to a file. Elsewhere each block is a script.
GAME_FILES = {
    "docs/tutorial.md": "domineering.py",
    "docs/plugins.md": "gamble.py",
    "docs/kit.md": "dash.py",
    "README.md": "yavalath.py",
}
# The files that a page takes its reader to have, and the commands that make them.
READERS_FILES = {
    "docs/web.md": """
        cp examples/cups.json game.json
        cp examples/plugins/tictactoe.py my_game.py
        trellis tournament connect4 --agent random --agent greedy --out runs/match
    """,
}
# A file that a page's commands make, and something in it.
PRODUCTS = {"docs/tutorial.md": ("fairness/report.html", "height=5"), "docs/plugins.md": ("eight.json", '"pile": 8')}

QUICKLY = Path(__file__).with_name("quickly.sh").read_text()
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def shell(command):
    return ["bash", "-c", f"{QUICKLY}\n{command}"]


def succeed(what, arguments):
    done = subprocess.run(arguments, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert done.returncode == 0, f"{what}\n{done.stdout}{done.stderr}"
    return done.stdout + done.stderr


def visit_the_board(command):
    with subprocess.Popen(shell(command), stdout=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())
            assert url, command
            assert httpx.get(f"{url[0]}api/launch", trust_env=False, timeout=120).is_success, command
        finally:
            server.kill()


def follow_command(command, shown):
    if any(re.search(pattern, command) for pattern in NOT_RUN):
        return
    if command.startswith("trellis serve"):
        visit_the_board(command)
        return
    output = succeed(command, shell(command))
    if shown is not None:
        assert doctest.OutputChecker().check_output(shown.strip(), output.strip(), LOOSELY), f"{command}\n{output}"


def follow_python(page, code, names):
    if "import pyspiel" in code:
        pytest.importorskip("pyspiel")
    if code.startswith(">>>"):
        session = doctest.DocTestParser().get_doctest(code, names, page, None, 0)
        assert not doctest.DocTestRunner().run(session, clear_globs=False).failed
        names.update(session.globs)
    elif page in GAME_FILES:
        with Path(GAME_FILES[page]).open("a") as file:
            print(code, file=file)
    else:
        Path("script.py").write_text(code)
        succeed(code, [sys.executable, "script.py"])


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES)
def test_a_page_runs_as_shown(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (tmp_path / "bench").symlink_to(ROOT / "bench")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    follow_command(READERS_FILES.get(page, ""), None)
    names = {}
    for language, text in blocks(page):
        if language == "python":
            follow_python(page, text, names)
        for command, shown in commands(language, text):
            follow_command(command, shown)
    if page in PRODUCTS:
        file, words = PRODUCTS[page]
        assert words in Path(file).read_text(encoding="utf-8")


def test_no_command_hides_in_a_block_that_is_not_run():
    unread = [text for page in PAGES for language, text in blocks(page) if not commands(language, text)]
    assert [text for text in unread if re.search(r"^(\$ |trellis \w|analyze \w)", text, re.MULTILINE)] == []


def test_each_exception_is_still_needed():
    written = [command for page in PAGES for block in blocks(page) for command, _ in commands(*block)]
    assert [pattern for pattern in NOT_RUN if not any(re.search(pattern, command) for command in written)] == []


def test_the_commands_and_flags_in_the_prose_exist():
    named = {}
    for mention in (mention for page in PAGES for mention in mentions(page)):
        command, *rest = mention.removeprefix("trellis ").split()
        if command.isalpha() and command.islower():
            named.setdefault(command, set()).update(word for word in rest if re.fullmatch(r"--[\w-]+", word))
    assert named
    for command, flags in named.items():
        usage = run(command, "--help")
        assert usage.returncode == 0, usage.stderr
        assert flags <= set(re.findall(r"--[\w-]+", usage.stdout)), command


def test_the_tutorials_game_takes_under_40_lines():
    assert 0 < len(tutorial_code().splitlines()) < 40
