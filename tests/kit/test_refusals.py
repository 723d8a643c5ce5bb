"""What cannot be compiled gets the author's line, which ends in `#!` here, and what to write instead."""

import pytest

from tests.kit.support import marked_line, rules_from, sample
from trellis import PositionError

ON_THE_BOARD = "may change nothing but the board; declare a field"
ALONE = "must depend on the board alone"
POINT = "@dataclasses.dataclass\nclass Point:\n    x: int"

# The body of `after`, a part of the message, and more of the game
REFUSALS = [
    # Containers
    ("xs = []\nxs.append((move.to, 1)) #!", "not a tuple; keep a list for each part, or `yield`"),
    ("xs = [1]\nxs.append(0.5) #!", "`xs`, like its first item, must be a whole number, not a float"),
    ("xs = [0] * 3\nxs[board.n] = move.to #!", "`xs`, like its first items, must be a whole number, not a cell"),
    ("xs = [0] * board.n #!", "make the list as long as it can get, or append()"),
    ("xs = [0] * 2000 #!", "at most 1024 items"),
    ("xs = [[0] * 3 for _ in range(3)]\nxs[board.n][0] = 1 #!", "one that does is made in the rules, as [] or [0] * 6"),
    ("xs = [c for c in board.mine]\nys = xs[1:] #!", "has no slices; use list(), pop() or a loop"),
    ("xs = tuple(board.mine) #!", "must be the same in every position; use a list"),
    ("xs = [1] if board.flag else list(board.mine) #!", "is not the same list on every path"),
    ("board.row.append(1) #!", "its length is fixed"),
    ("if board.row: pass #!", "an array is always true"),
    ("seen = {}\nseen[move.to] = 1 #!", "a dict cannot change in compiled rules; use a list"),
    ("seen = {c: 1 for c in board.mine} #!", "a dict cannot be made in play"),
    ("seen = {move.to: 1} #!", "the keys of a dict must be written out"),
    ("seen = set()\nseen.add(move.to) #!", "start from grid.none and add cells with `|=`"),
    ("seen = {move.to} #!", "join cells with `|`"),
    ("seen = set(board.mine) #!", "use a set of cells"),
    ("seen = collections.Counter(board.row) #!", "count in a list"),
    ("queue = collections.deque()\nqueue.append(move.to) #!", "a deque cannot change in compiled rules; use a list"),
    ("heap = [3]\nheapq.heappush(heap, 1) #!", "heappush() changes something that lasts"),
    ("pair = (board.n, 1)\npair[0] = 2 #!", "a tuple cannot be changed"),
    ("a, *b = board.row #!", "name the items"),
    ("a, b = board.row #!", "3 values cannot be unpacked into 2 names"),
    ("x, y = move.to #!", "a cell is not a pair; use its .x and .y"),
    ("cells = (c for c in board.mine) #!", "a generator cannot be kept in a variable"),
    ("numbers = iter((1, 2)) #!", "a generator cannot be kept in a variable"),
    ("board.n = next(self.counter) #!", "next() takes a generator", {"members": "counter = itertools.count()"}),
    ("for n in self.once: pass #!", "would be used up", {"members": "once = iter((1, 2))"}),
    ("for n in itertools.count(): pass #!", "has no end that the compiler can see; use `while`"),
    ("board.n = sum(map(len, board.mine.groups())) #!", "write a comprehension"),
    ("first = sorted(board.mine) #!", "to order single cells, compare their .index"),
    ("point = Point(board.n) #!", "use a tuple or a NamedTuple", {"top": POINT}),
    ("point = Point(1)\npoint.x = board.n #!", ON_THE_BOARD, {"top": POINT}),
    # Kinds of value
    ("best = None\nif board.flag: best = board.n\nboard.n = best #!", "use -1, grid.nowhere or grid.none for None"),
    ("board.spot = None #!", "`spot` must be a cell, not None"),
    ("board.spot = board.mine #!", "`.first` gives a cell of a set"),
    ("board.n = board.n / 2 #!", "must be a whole number, not a float"),
    ("board.n = int(board.n / 2 // 1) #!", "use `/` and math.floor()"),
    ("board.flag = 1 #!", "must be a flag, not a whole number"),
    ("board.n = board.n & 1 << 70 #!", "more than 64 bits"),
    ("board.n = math.gcd(board.n, 6) #!", "gcd() cannot be compiled for a whole number that changes in play"),
    ("board.n = statistics.mean(board.row) #!", "write it as a function of your own"),
    ("board.n = board.n.bit_length() #!", "`bit_length` of a whole number cannot be compiled"),
    ("board.n = round(board.n / 3, 2) #!", "round() does not take these arguments"),
    ("board.win(f'{board.n} points') #!", "choose among fixed words"),
    ("board.win('by ' + str(board.n)) #!", "choose among fixed words"),
    ("if board.flag: x = 1\nboard.n = x #!", "`x` may have no value yet"),
    ("way = N\nwhile board.flag: way = way + E #!", "takes ever new values"),
    ("board.put(move.to.shift(board.n * N)) #!", "keep it in a field with bounds"),
    ("board.put(move.to + N) #!", "use .shift(direction)"),
    ("board.put(board.mine + move.to) #!", "sets of cells have | & - ^"),
    ("if board.n is board.small: pass #!", "with `==`"),
    ("board.n = undefined #!", "name 'undefined' is not defined"),
    # Statements
    ("try: pass #!\nexcept IndexError: pass", "test with `if` first"),
    ("with open('log') as log: pass #!", "do such work once, in __init__"),
    ("import os #!", "move the import to the top"),
    ("class Local: pass #!", "move the class to the top"),
    ("match move:\n    case Move(kind='place'): pass #!", "a `case` holds constants"),
    ("self.fill(board, move.to)", "fill() calls itself", {"members": "def fill(self, b, c):\n    self.fill(b, c) #!"}),
    ("board.n = deep(1) #!", "deep() calls itself without end", {"top": "def deep(n): return deep(n + 1)"}),
    # What is not on the board
    ("self.count += 1 #!", ON_THE_BOARD, {"members": "count = 0"}),
    ("self.tick() #!", ON_THE_BOARD, {"members": "count = 0\ndef tick(self): self.count += 1"}),
    ("self.tick() #!", ON_THE_BOARD, {"members": "log = []\ndef tick(self): self.log.append(1)"}),
    ("self.log.append(move.to) #!", "is a field of the board", {"members": "log = []"}),
    ("tick() #!", ON_THE_BOARD, {"top": "count = 0\ndef tick():\n    global count\n    count += 1"}),
    ("global count #!", ON_THE_BOARD),
    ("xs = [0, 0]\nbump(xs) #!", ON_THE_BOARD, {"top": "def bump(xs): xs[0] += 1"}),
    ("board.n = random.randint(1, 6) #!", "randint() does not; for dice, use board.chance()"),
    ("board.put(random.choice(list(board.empty))) #!", "for dice, use board.chance()"),
    ("board.n = self.roll() #!", ALONE, {"members": "def roll(self): return random.randint(1, 6)"}),
    ("board.n = self.roll #!", ALONE, {"members": "@property\ndef roll(self): return int(6 * random.random())"}),
    ("board.n = sum(self.rng.randint(1, 6) for _ in (1, 2)) #!", ALONE, {"members": "rng = random.Random()"}),
    ("board.n = int(time.time()) #!", ALONE),
    ("sys.exit() #!", ALONE),
    ("board.n = board.size #!", "plain @property", {"board": "@functools.cached_property\ndef size(self): return 1"}),
    ("", "start() changes something that lasts", {"members": "def start(self, board): #!\n    self.home = 1"}),
    # The kit, misused
    ("board.score = 1 #!", "the board has no field `score`; declare it"),
    ("board.mine = move.to #!", "change the board with put, remove"),
    ("board.mine |= move.to #!", "change the board with put, remove"),
    ("board[move.to] = KING #!", "board.put()"),
    ("board.n = len(board[move.to]) #!", "`piece` of board[...] must be one of the game's `pieces`, not a cell"),
    ("board.put('a1') #!", '`cells` of put() must be a set of cells, not text; grid["a1"] is a cell'),
    ("board.put([move.to]) #!", "grid.cells(...) joins cells into a set"),
    ("board.put(move.to, 1) #!", "name a player by keyword, as in owner=0"),
    ("board.put(move.to, owner='white') #!", "players are numbers, from 0"),
    ("board.put(move.to, KING) #!", "king is not one of the game's `pieces`"),
    ("board.put() #!", "put() needs the argument 'cells'"),
    ("board.put(move.to, player=1) #!", "put() got an unexpected argument 'player'"),
    ("board.again(1) #!", "again() got too many arguments"),
    ("board.win(board.mover) #!", "name a player by keyword, as in player=0"),
    ("board.move(board.mine, move.to) #!", "`origin` of move() must be one cell, not a set of cells; loop over it"),
    ("board.chance() #!", "needs the method chances(self, board, offer)"),
    ("board.put(board.mine()) #!", "leave out the brackets"),
    ("board.put(board.emtpy) #!", "did you mean `empty`?"),
    ("board.put(board.mine.neighbors()) #!", "did you mean `neighbours`?"),
    ("board.put(board.mine.union(move.to)) #!", "use | & - ^ <="),
    ("board.put(board.mine[0]) #!", "take .first"),
    ("board.put(board.mine.shift()) #!", "shift() does not take these arguments"),
    ("board.put(board.mine.shift((1, 0))) #!", "`direction` of shift() must be one direction, such as N or N + E"),
    ("board.put(board.mine.shift(FORWARD)) #!", "a SquareGrid has no direction FORWARD"),
    ("board.put(move.to.ray(board.empty, N)) #!", "`directions` of ray() must be a direction"),
    ("board.flag = board.mine.has_line(board.n) #!", "`length` of has_line() must be known before play"),
    ("board.flag = board.mine in board.empty #!", "must be a cell, not a set of cells"),
    ("board.n = board.heights[0] #!", "the index of `heights` must be a cell"),
    ("board.n = board.mine.x #!", "a set of cells has no `x`; loop over it"),
    ("for cell in board: pass #!", "loop over a set of cells, such as board.mine"),
]

# Methods of the game
METHODS = [
    ("def moves(self, board, offer): #!\n    return [c for c in board.empty]", "gives its moves to `offer`"),
    ("def moves(self, board, offer): #!\n    yield from board.empty", "neither returns nor yields them"),
    ("def moves(self, board): #!\n    return list(board.empty)", "write it as `def moves(self, board, offer):`"),
    ("def after(self, board): #!\n    pass", "write it as `def after(self, board, move):`"),
    ("async def after(self, board, move): #!\n    pass", "`async` cannot be compiled"),
    ("def after(self, board, move): #!\n    return board.copy()", "changes the board that it is given"),
    ("def after(self, board, move): #!\n    yield 1", "changes the board that it is given"),
    ("def moves(self, board, offer):\n    board.n = 1 #!", "try things out on board.copy()"),
    ("def moves(self, board, offer):\n    board.put(board.empty) #!", "try things out on board.copy()"),
    ("def moves(self, board, offer):\n    offer.dice() #!", "dice and draws belong in chances()"),
    ("def moves(self, board, offer):\n    offer.place(3) #!", "`cells` of place() must be a set of cells"),
    ("def moves(self, board, offer):\n    offer.choice('Big Swap') #!", "expected a short word in lower case"),
    ("def moves(self, board, offer):\n    offer.add(board.empty) #!", "the offer has no `add`"),
    ("def prior(self, board, move): #!\n    pass", "a prior must be a float, not None"),
    ("terms = {'a': ''}\ndef evaluate(self, board): #!\n    return board.n", "must return a dict with the keys"),
    ("terms = {'a': ''}\ndef evaluate(self, board): #!\n    return {'b': board.n}", "must return a dict with the keys"),
    ("def planes(self, board): #!\n    return board.mine", "planes() must always return the same number of sets"),
]
CASES = [(sample(after, **dict(*more)), words) for after, words, *more in REFUSALS]
CASES += [(sample(members=members), words) for members, words in METHODS]


@pytest.fixture(autouse=True)
def interpreted(monkeypatch):
    """The rules are translated all the same."""
    monkeypatch.setenv("TRELLIS_INTERPRET", "1")


@pytest.mark.parametrize(("source", "words"), CASES, ids=[words[:40] for _, words in CASES])
def test_the_message_has_the_line_and_the_remedy(source, words, tmp_path):
    with pytest.raises(PositionError) as caught:
        rules_from(source, tmp_path)
    heading, shown = str(caught.value).split("\n")
    assert words in heading
    assert f"sample.py, line {marked_line(source)}" in heading
    assert shown.endswith("#!")


def test_a_helper_beside_the_file_is_blamed_in_its_own_file(tmp_path):
    (tmp_path / "beside_sample.py").write_text("def names(cells):\n    return {cell.name for cell in cells}\n")
    with pytest.raises(PositionError, match=r"beside_sample\.py, line 2, in names: Python's sets cannot be compiled"):
        rules_from(sample("beside_sample.names(board.mine)", top="import beside_sample"), tmp_path)
