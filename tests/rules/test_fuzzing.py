"""Whatever goes in, a position or a PositionError comes out."""

import copy
import json
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import trellis
from tests.support import GAMES, random_game
from trellis.base import document
from trellis.rules.position import full_document
from trellis.rules.saving import layout
from trellis.search.settings import TUNABLES

DATA = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=6),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=5,
)


def hostile_values():
    loop, deep, wide = [], [], [0]
    loop.append(loop)
    for _ in range(10_000):
        deep = [deep]
    for _ in range(60):
        wide = [wide, wide]
    numbers = [-1, 2**64, 10**5000, float("nan"), float("inf"), Fraction(10**400), Decimal("NaN"), 1j]
    return [*numbers, None, True, b"4", "\ud800", "\0", object(), {4}, loop, deep, {10**5000: 1}, {(): 1}], wide


def paths(data, path=()):
    yield path
    if isinstance(data, dict | list):
        for key in data if isinstance(data, dict) else range(min(len(data), 2)):
            yield from paths(data[key], (*path, key))


def replaced(data, path, value):
    if not path:
        return value
    data = copy.copy(data)
    data[path[0]] = replaced(data[path[0]], path[1:], value)
    return data


def loads_or_refuses(data):
    try:
        position = trellis.load(data)
    except trellis.PositionError as error:
        assert str(error).isprintable()
    else:
        assert trellis.load(document.parse(layout(position.to_dict()))).to_dict() == position.to_dict()


@pytest.fixture(scope="module", params=GAMES)
def sample(request):
    return full_document(random_game(request.param, 1)[6]) | {"info": {"note": "x"}}


def test_hostile_values_anywhere_in_a_document(sample):
    for path in paths(sample):
        for value in hostile_values()[0]:
            loads_or_refuses(replaced(sample, path, value))


def test_shared_lists_cannot_blow_up():
    with pytest.raises(trellis.PositionError, match="more than 1000000 values"):
        trellis.load({"game": "connect4", "info": hostile_values()[1]})


@pytest.mark.parametrize("keyword", ["engine", "time", "nodes", "depth", "top", "threads", "memory", "seed", "weights"])
def test_hostile_arguments_of_a_search(keyword):
    position = trellis.load({"game": "connect4"})
    for value in hostile_values()[0]:
        with suppress(trellis.PositionError):
            limit = {"depth": 1} if keyword == "nodes" else {"nodes": 10}
            assert trellis.analyze(position, **limit, **{keyword: value}).best in position.moves()


@pytest.mark.parametrize(("kind", "name"), [(kind, name) for kind, known in TUNABLES.items() for name in known])
def test_a_search_answers_at_both_ends_of_a_settings_range(kind, name):
    position = trellis.load({"game": "cups", "moves": "p@a2 z@a1 p@b2"})
    setting = TUNABLES[kind][name]
    for value in (0, 1) if isinstance(setting.default, bool) else (setting.low, setting.high):
        analysis = trellis.analyze(position, engine=f"{kind}:{name}={value}", nodes=100, memory=1)
        assert analysis.best in position.moves()
        assert all(0 <= move.value <= 1 for move in analysis.moves)


@given(st.lists(st.sampled_from([*":,= -.e19\0\ud800²", "mcts:", "auto", "depth=", "plain=", "inf"]), max_size=6))
def test_any_text_as_an_engines_spec(parts):
    position = trellis.load({"game": "connect4"})
    try:
        assert trellis.analyze(position, engine="".join(parts), nodes=1).best in position.moves()
    except trellis.PositionError as error:
        assert str(error).isprintable()
        assert str(error).startswith("engine")


def test_hostile_arguments_of_the_other_calls():
    position = trellis.load({"game": "connect4"})
    calls = [position.play, trellis.evaluate, trellis.analyze, trellis.solve]
    for call in [*calls, lambda value: trellis.perft(position, value), lambda value: trellis.perft(value, 1)]:
        for value in hostile_values()[0]:
            with pytest.raises(trellis.PositionError):
                call(value)


@given(st.data())
def test_any_json_anywhere_in_a_document(sample, data):
    path = data.draw(st.sampled_from(list(paths(sample))))
    loads_or_refuses(replaced(sample, path, data.draw(DATA.filter(lambda value: path or not isinstance(value, str)))))


@given(st.data())
def test_damaged_bytes(sample, data):
    content = json.dumps(sample).encode(data.draw(st.sampled_from(["utf-8", "utf-16"])))
    start = data.draw(st.integers(0, len(content)))
    content = content[:start] + data.draw(st.binary(max_size=3)) + content[start + data.draw(st.integers(0, 3)) :]
    with suppress(trellis.PositionError):
        parsed = document.parse(document.decode(content))
        loads_or_refuses(parsed if isinstance(parsed, dict) else [parsed])


@given(st.text("abefnopxz0129 .,:;@+-)×…", max_size=12))
def test_any_text_after_a_record(sample, text):
    loads_or_refuses(sample | {"moves": f"{' '.join(sample['moves'])} {text}"})
