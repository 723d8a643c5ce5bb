"""The conversation of `trellis play`."""

import io
import sys
import textwrap
from collections.abc import Callable
from contextlib import suppress

import trellis
from trellis.base.errors import PositionError, nearest
from trellis.cli import answers
from trellis.cli.output import complain, paragraph, print_board
from trellis.cli.progress import interruptible, live_line
from trellis.cli.questions import Questions
from trellis.cli.streams import ask, echo
from trellis.rules.narration import ending_words, prompt
from trellis.rules.position import owner
from trellis.rules.wording import percent
from trellis.study.playing import SECONDS, Match, moves_by_kind

_HELP = """\
Type a step, or several of one turn. Tab completes.
  moves  list the legal steps      hint   ask the engine
  undo   take back your last step  board  show the board again
  quit   leave; the game is saved  threat what is threatened
  help   this text
A / before a command tells it from a step of the same name."""
_FEW = 8  # So few legal steps are listed unasked.


class Prompt:
    def __init__(self, match: Match) -> None:
        self._match = match
        self._commands: dict[str, Callable[[], None]] = {
            "moves": self._list_moves,
            "hint": self._hint,
            "threat": self._threat,
            "undo": self._undo,
            "board": self._show,
            "help": lambda: echo(_HELP),
        }

    def run(self) -> None:
        """Play until the person quits or the input ends."""
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(errors="replace")
        self._complete_tokens()
        shown = None
        while True:
            self._let_others_play()
            position = self._match.position
            if position is not shown:
                shown = position
                self._show()
            try:
                text = ask(f"{position.to_move or 'undo or quit'}> ").strip()
            except (EOFError, KeyboardInterrupt):
                echo()
                return
            word = "" if text.lower() in position.moves() else text.lower().removeprefix("/")
            if word in ("quit", "exit", "q"):
                return
            command = self._commands.get("help" if word == "?" else word)
            try:
                if command:
                    command()
                elif text:
                    self._enter(text)
            except PositionError as error:
                guess = nearest(word, [*self._commands, "quit"], 1, likeness=0.7) if not command else []
                complain(f"did you mean {guess[0]}?" if guess else str(error).removeprefix("step 1: "))

    def _enter(self, text: str) -> None:
        before = self._match.position
        self._match.enter(text)
        if len(self._match.position.history) == len(before.history):
            echo("that changes nothing here")

    def _let_others_play(self) -> None:
        """One line for each turn of the opponent's, or for the rolls in the person's."""
        match = self._match
        while not match.waits:
            start, player = match.position, owner(match.position)
            steps: list[str] = []
            actors = set()
            with live_line() as show:
                while not match.waits and owner(match.position) == player:
                    show(f"{player} is thinking... {' '.join(steps)}")
                    actors.add(match.position.to_move)
                    steps.append(match.advance())
            who = player if player in actors else "chance" + f", for {player}" * (len(match.position.players) > 1)
            echo(paragraph(f"{who}: {answers.with_tokens(start, steps)}"))

    def _show(self) -> None:
        echo()
        print_board(self._match.position)
        echo(paragraph(ending_words(self._match.position) or prompt(self._match.position)))
        if 0 < len(self._match.position.moves()) <= _FEW:
            self._list_moves()

    def _list_moves(self) -> None:
        position = self._match.position
        if odds := position.chances():
            lines = ["  ".join(f"{token} ({percent(chance, exact=True)})" for token, chance in odds.items())]
        elif len(position.moves()) <= _FEW:
            lines = ["  ".join(position.moves()) or "the game is over"]
        else:
            lines = [f"{kind}: {' '.join(tokens)}" for kind, tokens in moves_by_kind(position).items()]
        for line in lines:
            echo(textwrap.fill(line, 80, break_on_hyphens=False, subsequent_indent="  "))

    def _hint(self) -> None:
        position = self._match.position
        with interruptible() as stop, live_line() as show:
            watch = answers.watcher(position, show)
            analysis = trellis.analyze(position, time=SECONDS, stop=stop, progress=watch)
        echo(answers.headline(position, analysis))

    def _threat(self) -> None:
        with interruptible() as stop:
            for remark in Questions(threat=True).answer(self._match.position, {}, stop):
                echo(paragraph(remark.text))

    def _undo(self) -> None:
        steps = self._match.undo()
        echo(paragraph(f"took back: {answers.with_tokens(self._match.position, steps)}"))

    def completions(self, prefix: str) -> list[str]:
        """Steps, and commands too once a letter is typed."""
        words = [*sorted(self._match.position.moves()), *([*self._commands, "quit"] if prefix else [])]
        return [word for word in words if word.startswith(prefix.lower())]

    def _complete_tokens(self) -> None:
        if not sys.stdin.isatty():
            return
        with suppress(ImportError):  # Some builds of Python lack it.
            import readline

            readline.set_completer(lambda prefix, index: [*self.completions(prefix), None][index])
            readline.set_completer_delims(" ,")
            is_libedit = "libedit" in (readline.__doc__ or "")
            readline.parse_and_bind("bind ^I rl_complete" if is_libedit else "tab: complete")
            readline.parse_and_bind("set show-all-if-ambiguous on")
