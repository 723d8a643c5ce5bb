"""Python as programmers write it, beyond what the random programs hold, compiles and keeps its meaning."""

from tests.kit.support import rules_from, sample

TOP = """
import beside_idioms

double, halve = (lambda n: 2 * n), (lambda n: n // 2)

def logged(function):
    @functools.wraps(function)
    def wrapper(*arguments, **keywords):
        return function(*arguments, **keywords) + 1
    return wrapper

@dataclasses.dataclass(frozen=True)
class Unit:
    speed: int
    def after(self, turns): return self.speed * turns

@functools.cache
def letter(cell): return ord(cell.name[0])

@functools.cache
def square(number): return number * number

def within(cells, limit): return (cell for cell in cells if cell.index < limit)

def some(number):
    for divisor in (2, 3, 5):
        if number % divisor: continue
        yield divisor
"""
MEMBERS = """
BONUS = 7
units = (Unit(2), Unit(5))
@staticmethod
def less(a, b): return a - b
@classmethod
def more(cls, a): return a + cls.BONUS
@property
def width(self): return len(self.grid.rows(1))
def __secret(self, a): return -a
@logged
def scaled(self, a, by=2): return a * by

def reach(self, board, start):
    queue, seen = [start], []
    for cell in queue:
        if cell not in seen:
            seen.append(cell)
            queue.extend(cell.neighbours() & board.empty)
    return len(seen)

def late(self, board):
    number = 1
    read = lambda: number
    number = board.n
    return read()

def nearest(self, board):
    best = None
    for cell in board.empty:
        if best is None or cell.x > best.x:
            best = cell
    return len(best.neighbours() & board.empty)
"""
BOARD = "LIMIT = 3\n@staticmethod\ndef twice(a): return 2 * a"
IDIOMS = {  # Where n is 6, and the first stone is on a1
    "self.less(board.n, 1) + self.more(board.n) + self.width + self.__secret(board.n)": 16,
    "self.scaled(board.n, by=3) + board.twice(board.n) + board.LIMIT": 34,
    "double(board.n) + halve(board.n) + functools.partial(self.less, 10)(board.n)": 19,
    "self.units[board.n % 2].after(board.n) + Unit(board.small).speed": 12,
    "letter(move.to) + square(board.n)": 133,
    "beside_idioms.edges(board.empty)": 11,
    "sum(1 for _ in within(board.empty, board.n))": 5,
    "len(list(some(board.n)))": 2,
    "self.reach(board, move.to)": 16,
    "self.late(board)": 6,
    "self.nearest(board)": 2,
    "any(6 // divisor for divisor in (1, 0)) + board.n": 7,
    "10 + bool(range(board.n, 3)) + isinstance(board, Board)": 11,
    "max(board.mine - move.to, key=lambda cell: cell.x, default=None) is None": 1,
    "board.empty.has_line(board.small + 4) + len(board.empty.crowded(board.small))": 17,
}


def test_each_idiom_gives_what_python_does(tmp_path):
    (tmp_path / "beside_idioms.py").write_text("def edges(cells):\n    return len(cells & cells.grid.edge())\n")
    after = "".join(f"board.answers[{at}] = {idiom}\n" for at, idiom in enumerate(IDIOMS))
    rules = rules_from(sample(after, MEMBERS, TOP, f"{BOARD}\nanswers = array({len(IDIOMS)}, 0)"), tmp_path)
    board = rules.layout.blank()
    board.n = 6
    assert not rules.core.interpreted
    for core in (rules.interpreted, rules.core):
        answers = rules.layout.unpack(core.after(rules.layout.pack(board), 0)).answers
        assert dict(zip(IDIOMS, answers, strict=True)) == IDIOMS
