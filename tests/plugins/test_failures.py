"""What the author of a faulty game is told."""

import inspect
import re

import pytest

import trellis
from tests.plugins.sample_games import Race, race_with, start
from trellis.plugins import PythonGame, option, register
from trellis.rules.position import unwrap

SEARCHES = {
    "mcts": lambda position: trellis.analyze(position, engine="mcts", time=60),
    "alphabeta": lambda position: trellis.analyze(position, engine="alphabeta", time=60),
    "threads": lambda position: trellis.analyze(position, engine="mcts", time=60, threads=2),
    "solve": trellis.solve,
    "perft": lambda position: trellis.perft(position, 30),
}


class Fragile(Race):
    trouble = None

    def play(self, state, token):
        if state[0] > 5 and self.trouble:
            raise self.trouble
        return super().play(state, token)


@pytest.mark.parametrize("search", SEARCHES)
def test_an_exception_stops_the_search_and_names_the_authors_line(search, monkeypatch):
    monkeypatch.setattr(Fragile, "trouble", IndexError("off the board"))
    line = inspect.getsourcelines(Fragile.play)[1] + 2
    with pytest.raises(trellis.PositionError) as caught:
        SEARCHES[search](start(Fragile, goal=101))
    assert str(caught.value).endswith(
        f"test_failures.py, line {line}, in play: IndexError: off the board\n    raise self.trouble"
    )
    assert caught.value.__cause__ is Fragile.trouble


@pytest.mark.parametrize("search", SEARCHES)
def test_an_interruption_passes_through(search, monkeypatch):
    monkeypatch.setattr(Fragile, "trouble", KeyboardInterrupt())
    with pytest.raises(KeyboardInterrupt):
        SEARCHES[search](start(Fragile, goal=102))


@pytest.mark.parametrize(("spec", "goal"), [("mcts", 11), ("alphabeta", 15)])
def test_an_engine_keeps_nothing_false_from_a_failed_search(spec, goal, monkeypatch):
    engine, position = trellis.Engine(spec), start(Fragile, goal=goal)
    with monkeypatch.context() as patch:
        patch.setattr(Fragile, "trouble", RuntimeError())
        with pytest.raises(trellis.PositionError, match="in play: RuntimeError\n"):
            engine.analyze(position, nodes=50_000)
    analysis = engine.analyze(position, nodes=50_000)
    assert (analysis.value, analysis.exact, analysis.best) == (1, True, "3")


def answering(value):
    return lambda self, *arguments: value


def rolling(odds):
    return {"to_move": answering("chance"), "chances": answering(odds)}


def push(self, state, token):
    state[0] += int(token)
    return state


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"moves": answering([])}, "moves() returned no moves, but result() says that the game goes on"),
        ({"moves": answering(None)}, "moves() returned None; expected a list of tokens"),
        ({"moves": answering([1, 2])}, "moves() returned the token 1; a token is text"),
        ({"moves": answering(["1", "1"])}, "moves() returned the token '1' twice"),
        ({"moves": answering(["A1"])}, "the token 'A1'; a token is plain text in lower case, such as 'a1'"),
        ({"moves": answering(["a 1"])}, "a token has no spaces"),
        ({"moves": answering(["\x1b[2j"])}, r"'\x1b[2j'; a token has no"),
        ({"moves": answering(["1.5"])}, "a record would take it for a move number"),
        ({"moves": answering([""])}, "a token is text of 1 to 60 characters"),
        ({"moves": answering(list(map(str, range(2049))))}, "2049 tokens; the limit is 2048"),
        ({"moves": lambda self: []}, "TypeError: <lambda>() takes 1 positional argument but 2 were given"),
        ({"tokens": answering(["1", "2"])}, "the token '3', which tokens() does not list"),
        ({"tokens": answering([])}, "tokens() returned 0 tokens"),
        ({"result": answering(0)}, "result() returned 0; expected one of 'first', 'second', 'draw' or None"),
        ({"to_move": answering("white")}, "to_move() returned 'white'; expected one of 'first', 'second', 'chance'"),
        ({"to_move": answering("chance")}, "the game needs the method chances()"),
        (rolling({"1": 0.5, "2": 0.4}), "chances() returned probabilities that sum to 0.9, not 1"),
        (rolling({}), "sum to 0, not 1"),
        (rolling({"1": -0.5, "2": 1.5}), "chances() gave '1' the probability -0.5"),
        (rolling({"1": float("nan")}), "the probability nan"),
        (rolling(["1"]), "expected a dict from tokens to probabilities"),
        ({"play": answering(None)}, "play() returned None"),
        ({"play": answering((1, [0]))}, "play() returned a value that holds a list; a state must never change"),
        ({"start": answering([0, 0])}, "start() returned a value that holds a list"),
        ({"start": lambda self: [0, 0], "key": lambda self, state: tuple(state), "play": push}, "changed the state"),
        ({"evaluate": answering({"lead": 1})}, "evaluate() needs `terms`"),
        ({"terms": {"lead": ""}, "evaluate": answering(1.0)}, "evaluate() returned 1.0; expected a dict"),
        ({"terms": {"lead": ""}, "evaluate": answering({"lag": 1})}, "the term 'lag', which is not in `terms`"),
        ({"terms": {"lead": ""}, "evaluate": answering({"lead": 1e999})}, "the value inf; expected a finite logit"),
        ({"terms": dict.fromkeys("abcdefghijklmnopq", "")}, "at most 16 names"),
        ({"features": answering([1024])}, "features() returned 1024; expected a whole number below `feature_count`"),
        ({"feature_count": 0}, "needs a `feature_count` from 1 to"),
        ({"diagram": answering(["."])}, "diagram() returned a list; expected text"),
        ({"scene": answering("<svg/>")}, "scene() returned a str; expected a Scene or None"),
        ({"scores": answering((1, 2))}, "scores() must return a dict"),
        ({"players": ("a", "a")}, "`players` must be 1 to 6 different words"),
        ({"players": ("chance", "b")}, "`players` must be 1 to 6 different words"),
        ({"players": None}, "`players` must be 1 to 6 different words"),
        ({"name": "My Game"}, "the game's `name` is 'My Game'"),
        ({"name": "cups"}, "'cups' is a built-in game"),
        ({"name": "connect-4"}, "'connect-4' is a built-in game"),
        ({"key": option(1, "")}, "an option cannot be called 'key'"),
    ],
)
def test_a_broken_contract_is_explained(parts, message):
    def use():
        position = start(race_with(**parts))
        rules, state = unwrap(position)
        trellis.perft(position, 3)
        return (
            rules.core.terms_of(state),
            rules.core.features_of(state),
            rules.scene(state),
            position.scores,
            str(position),
        )

    with pytest.raises(trellis.PositionError, match=re.escape(message)):
        use()


def test_a_breach_met_in_a_playout_names_the_method_and_its_line():
    def moves(self, state):
        return ["1"] if state[0] < 7 else []

    rules, state = unwrap(start(race_with(moves=moves)))
    with pytest.raises(trellis.PositionError, match=rf"failures.py, line {moves.__code__.co_firstlineno}: moves\(\)"):
        rules.core.playouts(state, 1)


def test_missing_methods_are_listed():
    class Sketch(PythonGame):
        def start(self):
            return 0

    with pytest.raises(trellis.PositionError, match="Sketch needs these methods too: moves, play, result, to_move"):
        register(Sketch)
