"""GNU Backgammon as a UGI engine for `backgammon`: python -m bench.gnubg [PLIES]

It plays a match to one point, in which neither the cube nor a gammon counts. Every move is the first of a `hint`,
which names the plies that it was found at. If those are not the plies asked for, the engine exits.
"""

import re
import sys
from collections import Counter

import trellis
from bench.programs import find
from trellis.agents import Forfeit
from trellis.agents.channel import Channel
from trellis.rules.position import unwrap

BAR, OFF = 25, 0
_SECONDS = 600  # The runner's deadline comes first.
_HINT = re.compile(r"1\. Cube(?:less|ful) (\d+)-ply +(.+?) +(?:Eq\.|MWC):.*")
_PATH = re.compile(r"([\w/*]+)(?:\((\d)\))?")


class Gnubg:
    def __init__(self, plies):
        self._plies = plies
        self._channel = Channel([find("gnubg"), "-t", "-q", "-r"], ".")
        settings = ["display off", "threads 1", "player 0 human", "player 1 human"]
        settings += [f"evaluation chequerplay evaluation {each}" for each in (f"plies {plies}", "cubeful off")]
        if plies:  # A move that passes the filter alone would be played without looking ahead.
            settings.append(f"evaluation movefilter {plies} 0 2 8 0.16")
        commands = [*(f"set {setting}" for setting in settings), "new match 1"]
        next(line for line in self._channel.ask("\n".join(commands), _SECONDS) if "1 point match" in line)

    def turn(self, position):
        """The tokens of the whole turn, in a position in which the dice have just been rolled."""
        setup, player = _setup(position), position.to_move
        dice = setup["high_die"], setup["low_die"]
        if setup["moves_left"] != (4 if dice[0] == dice[1] else 2):
            raise Forfeit("cannot take over in the middle of a turn; play without opening steps")
        turns = dict(_turns(position, player))
        if len(turns) == 1:
            return next(iter(turns.values()))
        points = points_of(position, player)
        request = ["set turn 1", f"set board simple {' '.join(map(str, _simple(points)))}"]
        request += ["set dice {} {}".format(*dice), "hint 1"]
        plies, move = next(filter(None, map(_HINT.fullmatch, self._channel.ask("\n".join(request), _SECONDS)))).groups()
        if int(plies) != self._plies:
            raise Forfeit(f"reported {plies} plies, not {self._plies}")
        if (reached := after(points, move)) not in turns:
            raise Forfeit(f"chose {move}, which is no legal turn")
        return turns[reached]

    def close(self):
        self._channel.close()


def points_of(position, player):
    """How many checkers the player, and then the other, has at each distance from where the player bears off."""
    setup, sides = _setup(position), []
    for side in sorted(position.players, key=lambda name: name != player):
        counts = [0] * (BAR + 1)
        for cell in setup["pieces"].get(side, ()):
            if cell.endswith("bar"):
                distance = BAR if side == player else OFF
            else:
                distance = int(cell[1:]) if player == "white" else BAR - int(cell[1:])
            counts[distance] = setup["checkers"][cell]
        sides.append(tuple(counts))
    return tuple(sides)


def after(points, move):
    """The points after a move such as `bar/22* 13/7*/1 6/off(2)`."""
    mine, theirs = (Counter(dict(enumerate(side))) for side in points)
    for path, times in _PATH.findall(move):
        stops = [
            int(stop) for stop in path.replace("bar", str(BAR)).replace("off", str(OFF)).replace("*", "").split("/")
        ]
        mine[stops[0]] -= int(times or 1)
        mine[stops[-1]] += int(times or 1) if stops[-1] != OFF else 0
        for hit in map(int, re.findall(r"(\d+)\*", path)):
            theirs[OFF] += theirs.pop(hit, 0)
    return tuple(tuple(side[distance] for distance in range(BAR + 1)) for side in (mine, theirs))


def _simple(points):
    """The mover's bar, the 24 points, and the other's bar."""
    mine, theirs = points
    return [mine[BAR], *(mine[point] - theirs[point] for point in range(1, BAR)), theirs[OFF]]


def _turns(position, player):
    """The points that each whole turn leads to, with its tokens."""
    reached = {position: []}
    while reached:
        going_on = {}
        for before, tokens in reached.items():
            if before.to_move != player:
                yield points_of(before, player), tokens
            else:
                going_on |= {before.play(token): [*tokens, token] for token in before.moves()}
        reached = going_on


def _setup(position):
    rules, state = unwrap(position)
    return rules.write_setup(state)


def serve(gnubg):
    start = position = trellis.load({"game": "backgammon"})
    planned = {}  # The rest of a turn, by the steps that come before each token
    for line in sys.stdin:
        match line.split():
            case ["ugi"]:
                print("id name GNU Backgammon\nugiok", flush=True)
            case ["isready"]:
                print("readyok", flush=True)
            case ["position", "startpos", *words]:
                steps = tuple(words[1:])
                if steps[: len(position.history)] != position.history:
                    position = start
                for token in steps[len(position.history) :]:
                    position = position.play(token)
            case ["position", *_]:
                raise Forfeit("takes no setup")
            case ["go", *_]:
                if position.history not in planned:
                    turn = gnubg.turn(position)
                    planned = {(*position.history, *turn[:index]): token for index, token in enumerate(turn)}
                print("bestmove", planned[position.history], flush=True)
            case ["quit"]:
                return


if __name__ == "__main__":
    try:
        serve(Gnubg(int(sys.argv[1]) if sys.argv[1:] else 0))
    except (Forfeit, FileNotFoundError) as failure:
        sys.exit(f"GNU Backgammon: {failure}")
