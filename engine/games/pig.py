"""Pig, the dice game that John Scarne described in 1945, as OpenSpiel plays it."""

from trellis.kit import Board, BoardGame, Move, Offer, Track, number, option, per_player, seats
from trellis.rules.scene import Scene
from trellis.rules.shapes import INK, box, text

HIGHEST_GOAL = 250
LANE, LEFT = 8.0, 1.7  # In the picture: the length of the way to the goal, and where it starts


class Scoreboard(Board):
    banked = per_player(number(high=HIGHEST_GOAL + 5))
    stake = number(high=HIGHEST_GOAL + 5)
    round = number(high=HIGHEST_GOAL)  # Of those that are over; counted only if there is a limit


class Pig(BoardGame[Scoreboard]):
    """Roll again or bank your points, since a 1 loses them.

    In your turn you roll a die as often as you like, and each roll adds to your stake. When you hold, the stake is
    banked and your turn ends. If you roll a 1, the stake is lost and your turn ends. The first to bank the goal wins.

    If the rounds are limited and run out, whoever has banked most wins. That makes a game for one: alone, you must
    roll at least once in each turn, and you lose if you miss the goal.
    """

    players = seats("first", "second", "third", "fourth", "fifth", "sixth", counts=range(1, 7))
    goal = option(100, "the points that win", low=2, high=HIGHEST_GOAL)
    rounds = option(0, "the most turns for each player, or 0 for no limit", low=0, high=HIGHEST_GOAL)
    grid = Track(1)
    colors = ("#d2452f", "#2f6fc4", "#2db38a", "#f2c230", "#35312c", "#fffdf7")

    def moves(self, board: Scoreboard, offer: Offer) -> None:
        if board.banked[board.mover] + board.stake < self.goal:
            offer.choice("roll")
        if board.stake or len(self.players) > 1:
            offer.choice("hold")

    def chances(self, board: Scoreboard, offer: Offer) -> None:
        offer.dice(1, sides=6)

    def after(self, board: Scoreboard, move: Move) -> None:
        if move.kind == "roll":
            board.again()
            board.chance()
        elif move.kind == "hold":
            board.banked[board.mover] += board.stake
            self.end_turn(board)
        elif move.number == 1:
            self.end_turn(board)
        else:
            board.stake += move.number

    def end_turn(self, board: Scoreboard) -> None:
        board.stake = 0
        board.end_turn()
        if board.banked[board.mover] >= self.goal:
            board.win("goal reached")
        elif self.rounds and board.mover == len(self.players) - 1:
            board.round += 1
            if board.round == self.rounds and len(self.players) == 1:
                board.lose("out of rounds")
            elif board.round == self.rounds:
                board.end("out of rounds")

    def scores(self, board: Scoreboard) -> list[int]:
        return list(board.banked)

    def step_words(self, board: Scoreboard, move: Move) -> str | None:
        if move.kind == "dice":
            return f"get a {move.number}" + f" (losing the stake of {board.stake})" * (move.number == 1 <= board.stake)
        return f"hold and bank {board.stake}" if move.kind == "hold" else None

    def check_setup(self, board: Scoreboard) -> None:
        total = board.banked[board.mover] + board.stake
        if max(board.banked) >= self.goal:
            board.refuse("a player has banked the goal, so the game is over")
        if total > self.goal + (-1 if board.awaits_chance else 5):
            board.refuse("nobody rolls with enough points to win")
        if board.round >= max(self.rounds, 1):
            board.refuse("the round is past the option `rounds`")
        if board.occupied:
            board.refuse("Pig has no pieces")

    def situation(self, board: Scoreboard) -> str:
        limit = f", round {min(board.round + 1, self.rounds)} of {self.rounds}" if self.rounds else ""
        return f"at stake {board.stake}, goal {self.goal}{limit}"

    def diagram(self, board: Scoreboard) -> str:
        lines = (f"{name:<7}{points:>3}" for name, points in zip(self.players, board.banked, strict=True))
        return "\n".join([*lines, self.situation(board)])

    def scene(self, board: Scoreboard) -> Scene:
        """A lane for each player, filled as far as the bank reaches, and paler for the stake."""
        width, height = LEFT + LANE + 1.6, len(self.players) + 0.6
        scene = Scene(width, height, colors=tuple(self.colors[: len(self.players)]), note=self.situation(board))
        scene.backdrop(box((width / 2, height / 2), (width, height), "#efdcb8", rounding=0.16))
        for player, name in enumerate(self.players):
            y, banked, stake = player + 0.8, board.banked[player], board.stake * (player == board.mover)
            color = self.colors[player]
            for points, fill in ((self.goal, "#d3bc90"), (banked + stake, f"{color}66"), (banked, color)):
                length = LANE * min(points / self.goal, 1)
                scene.draw(box((LEFT + length / 2, y), (length, 0.6), fill))
            scene.draw(text((LEFT - 0.2, y), name, 0.36, INK, bold=player == board.mover, anchor="end"))
            scene.draw(text((LEFT + LANE + 0.15, y), f"{banked}{f' + {stake}' * bool(stake)}", 0.3, anchor="start"))
        return scene
