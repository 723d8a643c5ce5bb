"""The boards on which strength is measured. CUPS gets a grid that is too large to solve."""

BOARDS = {name: {"game": name} for name in ("centerpede", "creepers", "breakthrough", "connect4")}
BOARDS["cups"] = {"game": "cups", "options": {"rows": 4, "columns": 9, "planting": "ahead"}}


def board_of(game):
    """Any other game is played with its default options."""
    return BOARDS.get(game, {"game": game})
