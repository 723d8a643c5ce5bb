"""Writes random rules, of all that the kit's compiler accepts.

One program holds many functions, since each compile costs a second. The field `which` chooses among the offering ones,
and the number of the move "run" among the others.
"""

import random
from contextlib import contextmanager

GRIDS = {  # With the words of a set
    "SquareGrid(5, 4, diagonals=True)": 1,
    "SquareGrid(8)": 1,
    "HexGrid(3)": 1,
    "Track(12, loop=True)": 1,
    'Graph({f"n{x}{y}": (x, y) for x in range(3) for y in range(3)}, ["n00 n11 n22 n21 n00", "n02 n12 n22", "n10 n20"])': 1,  # noqa: E501
    "SquareGrid(9, outline=lambda column, row: (column * row) % 7 != 3)": 2,
    "HexGrid(5, upright=True)": 2,
    "Track(70)": 2,
    "HexGrid(columns=13)": 4,
    "SquareGrid(14, diagonals=True)": 4,
    "SquareGrid(19)": 8,
    "HexGrid(10)": 8,
}

HEAD = """\
import math
from enum import Enum, IntEnum
from typing import NamedTuple

from trellis.kit import *

KING, PAWN, ROCK = Piece("king"), Piece("pawn"), Piece("rock", neutral=True)
WORDS = ("red", "green", "blue")
PRICES = {{"red": 3, "green": -4, "blue": 0}}
PRIMES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61)
SPARSE = {{-3: 1, 0: 5, 2: -7, 40: 9}}


class Mood(Enum):
    CALM = 1
    WILD = 5

    def doubled(self):
        return 2 * self.value


class Rank(IntEnum):
    LOW = -1
    HIGH = 4


class Pair(NamedTuple):
    a: int
    b: int = 2

    def gap(self):
        return self.a - self.b


class State(Board):
    which = number(high=63)
    trace = 0
    n = 0
    m = 0
    small = number(high=5)
    signed = number(low=-3, high=3)
    flag = False
    mood = Mood.CALM
    rank = Rank.LOW
    word = one_of(*WORDS)
    spot = one_cell()
    marks = cell_set()
    hands = per_player(number(high=300))
    heights = per_cell(number(low=-100, high=100))
    seeds = per_cell(number(high=20))
    row = array(5, number(low=-999, high=999))
    homes = per_player(one_cell())
    zones = array(2, cell_set())
    lamps = array(3, False)

    def note(self, number):
        self.trace = (self.trace * 31 + number % 1000003) % 1000003

    @property
    def spread(self):
        return self.n - self.m


class Fuzzed(BoardGame[State]):
    players = {players}
    pieces = (KING, PAWN, ROCK)
    grid = {grid}
    symmetric = False
    terms = {{"one": "", "two": ""}}

    def __init__(self):
        self.ways = self.grid.directions[:4]
        self.cells = list(self.grid.all)
        self.worth = {{cell: cell.index * 7 % 11 for cell in self.grid.all}}
        self.thirds = self.grid.cells(self.cells[::3])
"""

# Each {kind} stands for an expression of that kind.
LEAVES = {
    "int": "0; 1; 2; 3; -1; -7; 10; board.n; board.m; board.n; board.small; board.signed; board.mover; board.spread",
    "float": "0.5; -2.25; 3.0; 0.1; (board.n / 8); (board.small / 3)",
    "flag": "True; False; board.flag; board.flag; board.lamps[1]",
    "cell": "board.spot; board.spot; board.homes[0]; self.cells[1]; self.cells[-1]; board.mine.first",
    "cells": "board.mine; board.theirs; board.empty; board.marks; self.thirds; self.grid.none; board[KING]",
    "word": "'red'; 'blue'; board.word",
    "way": "self.ways[0]; self.ways[-1]; self.ways[1]",
    "piece": "KING; PAWN; ROCK",
    "mood": "Mood.WILD; board.mood",
    "pair": "(1, 2); (board.n, board.small)",
    "record": "Pair(1); Pair(board.m, b=3)",
    "option": "None; board.spot",
}
FORMS = {
    "int": """({int} + {int}); ({int} - {int}); ({int} * {int}); ({int} // {divisor}); ({int} % {divisor}); (-{int})
        ({int} << {int} % 9); ({int} >> {int} % 70); ({int} & {int}); ({int} | {int}); ({int} ^ {int}); (~{int})
        ({int} // {int}); (board.n << {int} % 70); (board.m * 4611686018427387904 // {divisor}); ({int} >> board.small)
        (({int} % 50) ** 2); (({int} % 5 - 2) ** ({int} % 7)); abs({int}); min({int}, {int}); max({int}, {int}, {int})
        ({flag} + {flag}); int({flag}); int({float}); round({float}); math.floor({float}); math.ceil({float})
        len({cells}); {cell}.index; {cell}.x; {cell}.row; self.worth.get({cell}, -1); PRICES[{word}]; len({word})
        PRIMES[{int} % 18]; PRIMES[{int} % 40 - 20]; SPARSE.get({int}, 4); {mood}.value; {mood}.doubled()
        (board.rank * {int}); board.row[{int} % 10 - 5]; board.hands[board.opponent]; board.heights[{there}]
        {pair}[{int} % 2]; {pair}[0]; {record}.a; {record}.gap(); divmod({int}, {divisor})[{flag}]; sum(board.row)
        board.heights.total({few}); ({int} or {int}); ({int} and {int}); WORDS.index({word}); max(board.row[1:4])
        sum({@int}); max({@int}, default={int}); min({@int}, key=lambda z: z % 3, default=0); next({@int}, {int})
        len([*({int}, {int}), {int}]); len({@list}); sum({@list}); len(range({int} % 9, {int} % 9, {step}))
        (lambda z, y={int}: z - y)({int}); {{'a': {int}, 'b': {int}}}['a' if {flag} else 'b']
        (0 if {flag} else 10**12); ({int}, {int}, {int}).count({int}); sum(sorted({@list}))""",
    "float": """({float} + {float}); ({float} - {int} % 99); ({float} * {float}); ({float} / {divisor}); (-{float})
        ({int} % 999 / {divisor}); abs({float}); max({float}, {float}); float({int} % 999); math.sqrt(abs({float}))
        math.log(1 + abs({float})); math.exp(min({float}, 5.0)); math.tanh({float}); math.sqrt({float})
        (abs({float}) ** 0.75); sum(({@float}), 0.0)""",
    "flag": """({int} < {int}); ({int} == {int}); ({int} != {int}); ({int} <= {int} < {int}); ({float} >= {float})
        ({int} % 99 > {float}); (not {any}); ({flag} and {flag}); ({flag} or {flag}); ({flag} ^ {flag}); bool({any})
        ({flag} & {flag}); ({cell} in {cells}); ({cell} not in {cells}); ({cell} == {cell}); ({cells} <= {cells})
        ({cells} == {cells}); ({cells} >= {cell}); ({word} == {word}); ({word} in ('red', 'green')); ({int} in SPARSE)
        ({mood} is Mood.CALM); (board.rank == {int}); (board.piece_at({cell}) == {piece}); ({option} is None)
        ({option} == {cell}); ({pair} == {pair}); ({pair} < {pair}); ({int} in ({int}, {int})); ({int} in board.row)
        ({int} in range({int} % 9, {int} % 9, {step})); ({int} in range(-50, 900, 7)); any({@flag}); all({@flag})
        {cells}.has_line(3); {cells}.has_line(2, {cell}); {cells}.connects({cells}, {cells}); ({flag} is {flag})
        {cell}.reaches({cells}, {cells}); (({int} % 3, {flag}) in {{(0, True), (2, False)}})""",
    "cell": """{cells}.first; {cells}.last; {cell}.shift({way}); self.cells[{int} % len(self.cells)]
        board.homes[board.mover]; ({option} or self.cells[0]); next({@cell}, self.grid.nowhere)
        max({few}, key=lambda z: (z.x % 2, -z.index), default=board.spot); {cell}.shift(board.signed * self.ways[0])""",
    "cells": """({cells} | {cells}); ({cells} & {cells}); ({cells} - {cells}); ({cells} ^ {cell}); (~{cells})
        {cells}.shift({way}); {cells}.neighbours(); {cell}.neighbours(); {cells}.neighbours({way}); ({cell} | {cell})
        {cells}.crowded(2); {cell}.ray({way}, {cells}); {cells}.ray(self.ways[1], {cells}); {cell}.flood({cells})
        board.of({int} % len(self.players)); board[{piece}]; board.zones[{flag}]; self.grid.cells({@cell})
        ({cells} or {cells}); board.seeds.at_least({cells}, {int} % 25 - 2)
        self.grid.edge({way}); {cells}.shift(2 * self.ways[0])""",
    "word": "WORDS[{int} % 3]; {{True: 'red', False: 'green'}}[{flag}]; f'{{board.word}}'",
    "way": "self.ways[{int} % len(self.ways)]; self.ways[{flag}]",
    "piece": "(board.piece_at({cell}) or PAWN); self.pieces[{int} % 3]",
    "mood": "Mood(1 + 4 * {flag})",
    "pair": "({int}, {int}); divmod({int}, {divisor}); ({int}, {int}, {int})[1:]",
    "record": "Pair({int}, {int}); Pair(a={int})",
    "option": "{cell}; next({@cell}, None)",
}
EFFECTS = """board.n = {int} % 2001 - 1000; board.m += {int} % 7; board.small = {int} % 6; board.signed = {int} % 8 - 3
    board.flag = {flag}; board.mood = {mood}; board.word = {word}; board.spot = {cell}; board.marks ^= {cells}
    board.hands[{int} % len(self.players)] = {int} % 300; board.heights[{there}] -= {int} % 5; board.m = {int}
    board.row[{int} % 11 - 5] = {int} % 999; board.homes[board.mover] = {cell}; board.zones[{int} % 2] |= {cells}
    board.lamps[{int} % 3] = {flag}; board.heights.fill({few}, {int} % 9); board.put({cells}, {piece})
    board.put({cell}, owner={int} % len(self.players)); board.remove({cells}); board.move({there}, {there})
    board.seeds.fill({cells}, {int} % 22); board.seeds.add(~board.seeds.at_least({cells}, 18) & {few}, {int} % 4)
    board.claim({cells}); board.row[0], board.row[1] = board.row[1], board.row[0]; board.rank = Rank.HIGH"""
TURNS = """board.again(); board.end_turn({int} % len(self.players)); board.chance(); board.win({word}); board.lose()
    board.draw('even'); board.finish({int}); board.refuse({word}); assert {flag}, 'no'; raise ValueError('stop')"""
OFFERS = """offer.place({few}); offer.place({few}, {piece}, kind='drop'); offer.step({few}, {way})
    offer.step({few}, onto={cells}, becomes=KING); offer.move({there}, {few})
    offer.remove({few}); offer.pick({few}, kind={word}); offer.pass_turn(); offer.choice({word})
    offer.choice('take', {int} % 66); for z in {few}: offer.move(z, z.neighbours() & {cells})"""
OUTCOMES = """offer.dice(2, 3); offer.dice(); offer.draw(board.hands, WORDS[: len(self.players)])
    offer.place({few}, ROCK, weight={int} % 4); offer.choice('luck', {int} % 5, weight=1 + board.small)"""
NOTES = {
    "int": "{}",
    "float": "int(max(-1e9, min(1e9, {})) * 4096)",
    "flag": "{}",
    "cell": "{}.index",
    "cells": "len({0}) + 9 * {0}.first.index + 99 * len({0} & self.thirds)",
    "word": "PRICES[{}]",
    "way": "self.ways.index({})",
    "piece": "len({0}.name) + ({0} == KING)",
    "mood": "{}.value",
    "pair": "{0}[0] % 99 + {0}[1] % 77",
    "record": "{0}.a % 99 + {0}.b % 77",
    "option": "(-5 if {0} is None else {0}.index)",
}
COMMON = ["int"] * 6 + ["cells"] * 3 + ["flag", "cell", "float"] * 2 + list(LEAVES)


def alternatives(text):
    return [one.strip() for one in text.replace("\n", ";").split(";")]


class Author:
    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.lines, self.indent, self.names = [], 1, 0
        self.variables, self.lists, self.helpers = [], [], []
        self.actions, self.returns, self.in_loop, self.budget = None, None, False, 0

    # ---- Expressions

    def fill(self, form, depth=2):
        return form.format_map(Holes(self, depth))

    def expression(self, kind, depth):
        rng = self.rng
        if kind.startswith("@"):
            return self.comprehension(kind[1:], depth)
        if special := {
            "any": lambda: "{" + rng.choice(["int", "cell", "cells", "flag", "option", "float"]) + "}",
            "divisor": lambda: rng.choice(["3", "-4", "7", "({int} or 1)", "({int} | 1)"]),
            "step": lambda: rng.choice(["1", "2", "-1", "-3", "(board.signed or 1)"]),
            "there": lambda: rng.choice(["({cell} or self.cells[2])"] * 5 + ["{cell}"]),
            "few": lambda: "({cells} & board.zones[0])",
        }.get(kind):
            return self.fill(special(), depth)
        if depth <= 0 or rng.random() < 0.15:
            own = [name for name, its in self.variables if its == kind]
            return rng.choice(own if own and rng.random() < 0.7 else alternatives(LEAVES[kind]))
        if rng.random() < 0.12:
            return self.fill(f"({{{kind}}} if {{any}} else {{{kind}}})", depth - 1)
        if (helpers := [name for name, its in self.helpers if its == kind]) and rng.random() < 0.1:
            return self.fill(f"{rng.choice(helpers)}(board, {{int}}, {{cell}})", depth - 1)
        return self.fill(rng.choice(alternatives(FORMS[kind])), depth - 1)

    def comprehension(self, kind, depth):
        with self.scope():
            clauses = f"for {self.loop_head(depth)}"
            if self.rng.random() < 0.15:
                clauses += f" for {self.loop_head(0)}"
            if self.rng.random() < 0.5:
                clauses += self.fill(" if {any}", 1)
            if kind == "list":
                return self.fill("[{int} % 99 ", 1) + clauses + "]"
            return f"({self.expression(kind, 1)} {clauses})"

    def loop_head(self, depth):
        """`x in items`. It declares the names."""
        heads = [
            ("int", "range(3)"),
            ("int", "range(-2, 30, 3)"),
            ("int", "range({int} % 5)"),
            ("int", "reversed(range({int} % 4, {int} % 7, {step}))"),
            ("int", "board.row"),
            ("int", "({int}, {int})"),
            ("cell", "{few}"),
            ("cell", "{few}"),
            ("cell", "self.cells[:20:2]"),
            ("cells", "{few}.groups()"),
            ("way", "self.ways[:2]"),
            ("word", "PRICES"),
            ("int cell", "enumerate({few}, 1)"),
            ("int flag", "zip(board.row, board.lamps)"),
            ("cell int", "zip({few}, PRIMES)"),
            ("word int", "PRICES.items()"),
            *(("int", f"{name}(board, {{int}}, {{cell}})") for name, its in self.helpers * 2 if its == "generator"),
            *(("int", f"list({name})") for name, _ in self.lists),
        ]
        kinds, items = self.rng.choice(heads)
        items = self.fill(items, depth)
        return f"{', '.join(self.declare(kind) for kind in kinds.split())} in {items}"

    # ---- Statements

    def write(self, text):
        self.lines.append("    " * self.indent + text)

    def name(self):
        self.names += 1
        return f"x{self.names}"

    def declare(self, kind):
        self.variables.append((self.name(), kind))
        return self.variables[-1][0]

    @contextmanager
    def scope(self, head=None, **settings):
        before = {key: getattr(self, key) for key in ("variables", "lists", "helpers", "indent", *settings)}
        vars(self).update(variables=[*self.variables], lists=[*self.lists], helpers=[*self.helpers], **settings)
        if head:
            self.write(head)
            self.indent += 1
        yield
        vars(self).update(before)

    def block(self, head, **settings):
        with self.scope(head, **settings):
            self.statements(self.rng.randint(1, 3))

    def statements(self, count):
        for _ in range(count):
            self.budget -= 1
            simple = [self.new, self.assign, self.assign, self.act, self.act, self.change_list, self.leave]
            nested = [self.if_, self.if_, self.for_, self.for_, self.while_, self.match, self.trial, self.closure]
            self.rng.choice(simple + nested * (self.budget > 0 and self.indent < 5))()

    def new(self):
        kind = self.rng.choice(COMMON)
        value = self.expression(kind, 2)
        self.write(f"{self.declare(kind)} = {value}")

    def assign(self):
        if not self.variables:
            return self.new()
        name, kind = self.rng.choice(self.variables)
        twin = self.rng.choice([other for other, its in self.variables if its == kind])
        forms = [f"{name} = {{{kind}}}", f"{name}, {twin} = {twin}, {{{kind}}}"]
        forms += {
            "int": [
                f"{name} += {{int}}",
                f"{name} //= {{divisor}}",
                f"any(({name} := z.index) % 3 for z in board.zones[0])",
            ],
            "cells": [f"{name} |= {{cell}}", f"{name} -= {{cells}}"],
            "pair": [f"{name} = {name}[::-1]"],
        }.get(kind, [])
        return self.write(self.fill(self.rng.choice(forms)))

    def act(self):
        if self.returns == "generator":
            self.write(self.fill(self.rng.choice(["yield {int}", "yield {int}", "yield from {@int}"])))
        elif not self.actions:
            self.assign()
        elif self.actions is EFFECTS and self.rng.random() < 0.5:
            self.note(*self.rng.choice(self.variables or [("board.n", "int")]))
        elif self.actions is EFFECTS and self.rng.random() < 0.2:
            with self.scope(self.fill("if board.trace % 3 == 0 and {flag}:", 1)):
                self.write(self.fill(self.rng.choice(alternatives(TURNS))))
        else:
            self.write(self.fill(self.rng.choice(alternatives(self.actions))))

    def note(self, name, kind):
        self.write(f"board.note({NOTES[kind].format(name)})")

    def change_list(self):
        if not self.lists or self.rng.random() < 0.2:
            name, grows = self.name(), self.rng.random() < 0.6
            start = ["[]", "{@list}", "sorted({@list}, key=lambda z: z % 4, reverse={flag})"]
            start = start if grows else ["[{int}] * 4", "[{int}, 2] * 2", "list(board.row)"]
            self.write(f"{name} = {self.fill(self.rng.choice(start))}")
            self.write(self.fill(f"{name}.append({{int}})" if grows else f"{name}[0] = {{int}}", 1))
            return self.lists.append((name, grows))
        name, grows = self.rng.choice(self.lists)
        forms = "L[{int} % 5 - 2] += {int}; L.reverse(); L.sort(); V = L[-1]; V = L.count({int}); V = max(L, default=0)"
        if grows:
            forms += "; L.append({int}); L += [{int}, 1]; L.insert({int}, 5); V = L.pop() if L else 0; L.clear()"
            forms += "; V = L.pop(0) if len(L) > 1 else 1; L.remove(5) if 5 in L else L.extend(range(board.small))"
        form = self.rng.choice(alternatives(forms)).replace("L", name).replace("V = ", "{{}} = ")
        line = self.fill(form, 1)
        return self.write(line.replace("{}", self.declare("int"), 1) if line.startswith("{}") else line)

    def leave(self):
        ways = ["break", "continue"] * 2 * self.in_loop
        ways += [f"return {{{self.returns}}}" if self.returns in LEAVES else "return"]
        with self.scope(self.fill("if {flag} and {any}:", 1)):
            self.write(self.fill(self.rng.choice(ways), 1))

    def if_(self):
        self.block(self.fill("if {any}:"))
        if self.rng.random() < 0.3:
            self.block(self.fill("elif {flag} or {any}:", 1))
        if self.rng.random() < 0.5:
            self.block("else:")

    def for_(self):
        with self.scope():
            self.block(f"for {self.loop_head(1)}:", in_loop=True)
        if self.rng.random() < 0.25:
            self.block("else:")

    def while_(self):
        rounds = self.name()
        self.write(f"{rounds} = 0")
        self.block(self.fill(f"while ({rounds} := {rounds} + 1) < 5 and ({{any}} or {rounds} < 3):", 1), in_loop=True)
        if self.rng.random() < 0.25:
            self.block("else:")

    def match(self):
        subject, cases = self.rng.choice(
            [
                ("{int} % 5", ["0", "1 | 3", "z if z > {int}"]),
                ("{word}", ["'red'", "'blue' if {flag}", "_"]),
                ("{mood}, {flag}", ["Mood.CALM, True", "_, False"]),
                ("{pair}", ["(1, _)", "(z, 0 | 2) if z % 2"]),
            ]
        )
        with self.scope(self.fill(f"match {subject}:", 1)):
            for case in cases:
                self.block(self.fill(f"case {case}:", 1))

    def trial(self):
        name, total = self.name(), self.name()
        self.write(f"{name} = board.copy()")
        self.write(self.fill(self.rng.choice(alternatives(EFFECTS)).replace("board.", f"{name}."), 1))
        self.write(f"{total} = len({name}.mine) + {name}.n + {name}.row[0] - len({name}.marks)")
        self.variables.append((total, "int"))

    def closure(self):
        name, shared = self.name(), [one for one in self.variables if self.rng.random() < 0.3]
        if self.indent > 2:
            return self.assign()
        with self.scope(f"def {name}(board, a, c):", returns="int", actions=None, in_loop=False):
            if shared:
                self.write(f"nonlocal {', '.join(one for one, _ in shared)}")
            self.variables, self.lists = [*shared, ("a", "int"), ("c", "cell")], []
            self.variables = list(dict(self.variables).items())
            self.budget = 0
            self.statements(2)
            self.write(self.fill("return {int}", 1))
        self.helpers.append((name, "int"))
        return self.write(self.fill(f"{name}(board, {{int}}, {{cell}})", 1))

    # ---- Functions

    def function(self, head, size, actions=None, returns=None):
        self.lines.append("")
        with self.scope(f"def {head}:", actions=actions, returns=returns, budget=size):
            self.variables = [("n", "int"), ("at", "cell")] if head.startswith("help") else []
            for _ in range(1 if returns else 2):
                self.new()
            self.statements(size // 2)
            for name, kind in self.variables if actions is EFFECTS else ():
                self.note(name, kind)
            for name, _ in self.lists if actions is EFFECTS else ():
                self.write(f"board.note(sum(item % 99 * at for at, item in enumerate({name}, 1)))")
            if returns:
                self.write(self.fill("yield {int}" if returns == "generator" else f"return {{{returns}}}"))

    def dispatch(self, number, calls):
        with self.scope(f"match {number}:"):
            for index, call in enumerate(calls):
                self.write(f"case {index}: self.{call}")

    def program(self, grid, players, functions):
        made = []
        for index, kind in enumerate(["int", "generator", "cells", "flag", "pair", "generator"]):
            self.function(f"help{index}(self, board, n, at)", 3, returns=kind)
            made.append((f"self.help{index}", kind))
        self.helpers, offering = made, max(1, functions // 4)
        for index in range(functions):
            self.function(f"run{index}(self, board)", 7, EFFECTS)
        for index in range(offering):
            self.function(f"offer{index}(self, board, offer)", 5, OFFERS)
        self.function("luck(self, board, offer)", 4, OUTCOMES)
        self.function("prior(self, board, move)", 2, returns="float")
        with self.scope("def blocked(self, board):"):
            self.write(self.fill("board.note({int})"))
            self.write("board.which = 62")
        with self.scope("def moves(self, board, offer):"):
            with self.scope(f"for number in range({functions} if board.which == 63 else 0):"):
                self.write("offer.choice('run', number)")
            self.write("if board.which == 62: offer.pass_turn()")
            self.dispatch("board.which", [f"offer{index}(board, offer)" for index in range(offering)])
        with self.scope("def chances(self, board, offer):"):
            self.write("self.luck(board, offer)")
            self.write("if not offer: offer.dice()")
        with self.scope("def after(self, board, move):"):
            self.write("board.note(move.number + 3 * move.to.index + 7 * move.origin.index + len(move.kind))")
            self.write("board.note(sum(move.dice) + (move.piece == KING) + 2 * (board.captured is None))")
            self.write("if move.to and move.to.index % 5 == 0 and move.kind == 'move': board.refuse('fifth')")
        with self.scope("def evaluate(self, board):"):
            self.write(self.fill("return {{'two': {float}, 'one': {int} % 50}}"))
        with self.scope("def apply(self, board, move):"):
            self.write("super().apply(board, move)")
            with self.scope("if move.kind == 'run':"):
                self.write("board.which = 62")
                self.dispatch("move.number", [f"run{index}(board)" for index in range(functions)])
        with self.scope("def start(self, board):"):
            self.write("board.which = 62")
        return HEAD.format(grid=grid, players=("one", "two", "three")[:players]) + "\n".join(self.lines) + "\n"


class Holes:
    def __init__(self, author, depth):
        self.author, self.depth = author, depth

    def __getitem__(self, kind):
        return self.author.expression(kind, self.depth)
