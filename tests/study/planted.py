"""Small games with flaws that are known, because they were put there."""

from trellis.plugins import PythonGame, option, seats

FACES = 40


class Raffle(PythonGame):
    """Each player in turn takes a ticket, chance draws a number, and the number alone names the winner."""

    players = seats("ann", "bob", "cy", "di", counts=(1, 2, 3, 4))
    edge = option(0, "how many more of the 40 numbers are the last player's", low=-20, high=20)
    flaw = option("none", "a planted kind of move", choices=("none", "bomb", "ghost"))
    mode = option("win", "what is played for", choices=("win", "teams", "points"))

    def __init__(self):
        self.move_kinds = ("ticket", "spare") + ((self.flaw,) if self.flaw != "none" else ())
        self.for_points = self.mode == "points"
        self.teams = {"us": ("ann", "cy"), "them": ("bob", "di")} if self.mode == "teams" else {}

    def start(self):
        return ()

    def to_move(self, state):
        """The first number tells games apart, and who may throw the bomb."""
        return self.players[len(state) - 1] if 0 < len(state) <= len(self.players) else "chance"

    def chances(self, state):
        return {str(face): 1 / FACES for face in range(FACES)}

    def moves(self, state):
        has_bomb = self.flaw == "bomb" and int(state[0]) % len(self.players) == len(state) - 1
        return ["ticket", "spare"] + ["bomb"] * has_bomb + ["ghost"] * (self.flaw == "ghost" and len(state) > 9)

    def play(self, state, token):
        return (*state, token)

    def kind_of(self, state, token):
        return token

    def result(self, state):
        count = len(self.players)
        if "bomb" in state:
            return self.players[state.index("bomb") - 1]
        if len(state) < count + 2:
            return None
        number = int(state[-1])
        if count == 1:
            return "ann" if number < FACES / 4 else "loss"
        others = FACES - FACES // count - self.edge
        return self.players[-1 if number >= others else (number + int(state[0])) % (count - 1)]

    def returns(self, state):
        winner, count = self.result(state), len(self.players)
        if self.for_points:
            return {player: 10.0 * (player == winner) + 1 for player in self.players}
        team = next((members for members in self.teams.values() if winner in members), (winner,))
        return {player: (player in team) / len(team) for player in self.players[:count]}


class Stall(PythonGame):
    """The first player buys odds of 10% to 90%, and the second can only nod. Dice tell the games apart."""

    points = option(False, "whether the win is a point, so that alpha-beta proves nothing")

    def __init__(self):
        self.for_points = self.points

    def returns(self, state):
        return {player: float(player == self.result(state)) for player in self.players}

    def start(self):
        return ()

    def to_move(self, state):
        return ("first", "second", "chance", "chance")[len(state)]

    def chances(self, state):
        return {str(face): 1 / 100 for face in range(100)}

    def moves(self, state):
        return ["nod"] if state else ["10", "50", "90"]

    def play(self, state, token):
        return (*state, token)

    def result(self, state):
        return None if len(state) < 4 else "first" if int(state[3]) < int(state[0]) else "second"


class Needle(PythonGame):
    """After a die and four nods, one of 40 doors wins for the first player, and all others leave it to the die."""

    def start(self):
        return ()

    def to_move(self, state):
        return "chance" if len(state) in (0, 6) else self.players[len(state) in (2, 4)]

    def chances(self, state):
        return {str(face): 1 / FACES for face in range(FACES)}

    def moves(self, state):
        return ["nod"] if len(state) < 5 else list(map(str, range(FACES)))

    def play(self, state, token):
        return (*state, token)

    def result(self, state):
        if state[5:6] == state[:1] != ():
            return "first"
        return None if len(state) < 7 else self.players[int(state[6]) >= FACES / 10]


class Privilege(PythonGame):
    """After a die, the first player claims the win or yields it. Nobody else moves."""

    partnered = option(False, "whether the first player has a partner")

    def __init__(self):
        self.players = ("ann", "bob", "cy")[: 2 + self.partnered]
        self.teams = {"us": ("ann", "cy"), "them": ("bob",)} if self.partnered else {}

    def start(self):
        return ()

    def to_move(self, state):
        return "ann" if state else "chance"

    def chances(self, state):
        return {str(face): 1 / FACES for face in range(FACES)}

    def moves(self, state):
        return ["claim", "yield"]

    def play(self, state, token):
        return (*state, token)

    def kind_of(self, state, token):
        return token

    def result(self, state):
        return {("claim",): "ann", ("yield",): "bob"}.get(state[1:])


class Toll(PythonGame):
    """Every opening wins for the first player, but after `hard` only one of 40 doors does."""

    def start(self):
        return ()

    def to_move(self, state):
        return self.players[len(state) == 1]

    def moves(self, state):
        return (["easy", "plain", "simple", "hard"], ["nod"], list(map(str, range(FACES))))[len(state)]

    def play(self, state, token):
        return (*state, token)

    def result(self, state):
        return None if len(state) < 3 else self.players[state[0] == "hard" and state[2] != "7"]
