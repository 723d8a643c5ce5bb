"""The names of Breakthrough's players and squares."""

PLAYERS = ("white", "black")
SQUARES = [file + rank for rank in "12345678" for file in "abcdefgh"]
