"""A game without any hints, in which most moves can lose at once."""

from trellis.plugins import PythonGame

CELLS = 24


class Rows(PythonGame[str]):
    """Players take cells of one row. Four of one's own side by side win, but three lose."""

    def start(self):
        return "." * CELLS

    def to_move(self, state):
        return self.players[(CELLS - state.count(".")) % 2]

    def moves(self, state):
        return [f"c{place}" for place, cell in enumerate(state) if cell == "."]

    def play(self, state, token):
        place = int(token[1:])
        return state[:place] + "xo"[(CELLS - state.count(".")) % 2] + state[place + 1 :]

    def result(self, state):
        for player, stone in enumerate("xo"):
            if 3 * stone in state:
                return self.players[player if 4 * stone in state else 1 - player]
        return None if "." in state else "draw"
