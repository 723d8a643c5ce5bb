"""The names of Breakthrough's players and squares."""

PLAYERS = ("white", "black")
SQUARES = [file + rank for rank in "12345678" for file in "abcdefgh"]


def squares_of(move: int, by_black: bool) -> tuple[int, int]:
    """Where a compiled move begins and ends."""
    way, target = divmod(move, 64)
    return (target - 7 - way) ^ 56 * by_black, target ^ 56 * by_black
