"""What a game asks of whatever plays it. Each search, and each user of one, says which traits it accepts."""

from enum import Flag, auto

from trellis.base.errors import PositionError, counted
from trellis.rules.contract import FOR_POINTS, HIDDEN, Rules


class Trait(Flag):
    CHANCE = auto()
    REPETITION = auto()
    ONE_PLAYER = auto()
    MORE_PLAYERS = auto()  # Than two
    POINTS = auto()
    HIDDEN = auto()


DUELS = Trait.CHANCE | Trait.REPETITION  # Two players see everything, and play for one win.
OPEN_GAMES = ~Trait.HIDDEN


def traits_of(rules: Rules) -> Trait:
    core = rules.core
    found = Trait(0)
    for trait, present in (
        (Trait.CHANCE, rules.has_chance),
        (Trait.REPETITION, core.repetition),
        (Trait.ONE_PLAYER, core.player_count == 1),
        (Trait.MORE_PLAYERS, core.player_count > 2),
        (Trait.POINTS, core.traits & FOR_POINTS),
        (Trait.HIDDEN, core.traits & HIDDEN),
    ):
        if present:
            found |= trait
    return found


def is_duel(rules: Rules) -> bool:
    """Whether two play for one win."""
    return rules.core.player_count == 2 and not rules.core.traits & FOR_POINTS


def require(rules: Rules, user: str, accepted: Trait = DUELS) -> None:
    """Refuse a game that has other traits than those accepted, naming the user, the game and the traits."""
    if refused := traits_of(rules) & ~accepted:
        players = f"is for {counted(rules.core.player_count, 'player')}"
        causes = {
            Trait.CHANCE: "has chance",
            Trait.REPETITION: "has a rule of repetition",
            Trait.ONE_PLAYER: players,
            Trait.MORE_PLAYERS: players,
            Trait.POINTS: "is played for points",
            Trait.HIDDEN: "hides a part of the position",
        }
        raise PositionError(f"{user} cannot take {rules.name}, which {' and '.join(causes[one] for one in refused)}")
