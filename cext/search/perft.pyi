from trellis.cext.game import Game

MAX_DEPTH: int

def perft(game: Game, state: bytes, depth: int) -> int: ...
