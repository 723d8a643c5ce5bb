"""What the rules of every game must keep to.

A law looks at one position. It raises Fault if it is broken, and returns whether there was anything to look at.
"""

import json
import math

from trellis.base.errors import quote
from trellis.base.fields import Field
from trellis.cext.plugins import probe
from trellis.plugins.conformance.trial import Fault, Trial, Visit
from trellis.rules.contract import CHANCE, FOR_POINTS, NOBODY, Rules, board_of, how_ended, sides_of
from trellis.rules.position import from_document, unwrap
from trellis.rules.record import read_step
from trellis.rules.tokens import flaw_in

_MOST_REMEMBERED = 100_000
_TURNS = (0, 1, 4, 5, 6, 7)  # Who acts, for each player
_NONSENSE = ("", "?", "z99", "a1-", "0", "é→")


def steps(trial: Trial, visit: Visit) -> bool:
    core, state = trial.core, visit.state
    for name, (low, high) in probe.LIMITS.items():
        if not low <= getattr(core, name) <= high:
            raise Fault(f"`{name}` is {getattr(core, name)}; expected {low} to {high}")
    if len(trial.rules.players) != core.player_count:
        raise Fault(f"`player_count` is {core.player_count}, but `players` names {len(trial.rules.players)}")
    turn, owner = core.turn_of(state), core.owner_of(state)
    turns = _TURNS[: core.player_count]
    if turn not in (*turns, CHANCE, NOBODY):
        raise Fault(f"turn() returned {turn}")
    if not 0 <= owner < core.player_count or (turn in turns and turns[owner] != turn):
        raise Fault(f"owner() returned {owner} where turn() returned {turn}")
    moves = core.moves_of(state)
    if turn != NOBODY and not moves:
        raise Fault("there are no moves, but the game is not over")
    if len(set(moves)) != len(moves):
        raise Fault("moves() lists a move twice")
    if len(moves) > core.max_moves or max(moves, default=0) >= core.action_count:
        raise Fault(f"{len(moves)} moves, numbered up to {max(moves)}, do not fit `max_moves` and `action_count`")
    return True


def tokens(trial: Trial, visit: Visit) -> bool:
    rules, state = trial.rules, visit.state
    legal = rules.legal(state)
    if len(legal) != len(trial.core.moves_of(state)):
        raise Fault("two moves have the same token")
    for token in legal:
        if flaw := flaw_in(token):
            raise Fault(f"{quote(token)} is no token: {flaw}")
        if rules.split(token) != [token]:
            raise Fault(f"split() tears the token {quote(token)} apart")
    return bool(legal)


def probabilities(trial: Trial, visit: Visit) -> bool:
    if trial.core.turn_of(visit.state) != CHANCE:
        return False
    if not trial.rules.has_chance:
        trial.core.odds_of(visit.state)  # A Python game says more about what it lacks.
        raise Fault("chance acts, but `has_chance` is false")
    odds = trial.core.odds_of(visit.state)
    if not all(0 < chance <= 1 for chance in odds):
        raise Fault(f"an outcome has the probability {min(odds):.7g}; each must be above 0")
    if not math.isclose(sum(odds), 1, abs_tol=1e-9):
        raise Fault(f"the probabilities sum to {sum(odds):.10g}, not 1")
    return True


def endings(trial: Trial, visit: Visit) -> bool:
    returns = trial.core.returns_of(visit.state)
    if returns is None:
        if visit.length >= probe.LONGEST_GAME:
            raise Fault(f"a random game is not over after {visit.length:,} steps; add a rule that ends it")
        return False
    if trial.is_duel and returns[0] not in (0, 0.5, 1):
        raise Fault(f"result() returned {returns[0]}; expected 1, 0.5 or 0")
    if not all(map(math.isfinite, returns)):
        raise Fault(f"returns() gave {returns}; expected finite numbers")
    shares = all(0 <= share <= 1 for share in returns) and (len(returns) == 1 or abs(sum(returns) - 1) < 1e-6)
    if not shares and not trial.core.traits & FOR_POINTS:
        raise Fault(f"returns() gave {returns}; unless the game is for points, they are shares of 1")
    for team, players in sides_of(trial.rules).items():
        if len({returns[player] for player in players}) > 1:
            raise Fault(f"returns() gave {returns}, but the players of the team {team} must get the same")
    if not how_ended(trial.rules, visit.state):
        raise Fault("ending() returned no text")
    return True


def hashes(trial: Trial, visit: Visit) -> bool:
    rules, state = trial.rules, board_of(trial.rules, visit.state)
    digest, identity = trial.core.hash_of(state), rules.identity(state)
    if trial.hashes.get(identity, digest) != digest:
        raise Fault("the same position had another hash before")
    other = trial.by_hash.get(digest, visit)
    if other is not visit and board_of(rules, other.state) != state:
        twin = f"the position after '{' '.join(other.tokens())}'" if other.length else "the first position"
        if rules.identity(other.state) != identity:
            raise Fault(f"{twin} has the same hash but another state: the hash misses a part, or the part is needless")
        if _face(rules, board_of(rules, other.state)) != _face(rules, state):
            raise Fault(f"{twin} counts as equal, but has other steps, odds or result")
    if len(trial.by_hash) < _MOST_REMEMBERED and visit.length <= other.length:
        trial.by_hash[digest], trial.hashes[identity] = visit, digest
    return True


def every_step(trial: Trial, visit: Visit) -> bool:
    """Play each legal step, not only the one that a random game takes."""
    rules, core, state = trial.rules, trial.core, visit.state
    legal = rules.legal(state)
    for token, move in legal.items():
        try:
            announced, turn = probe.announced(core, state, move)
        except ValueError as error:
            raise Fault(f"playing {quote(token)}: {error}") from None
        if announced != turn:
            raise Fault(f"after {quote(token)}, play() returned {announced} but turn() returns {turn}")
        kind, *cells = parts = core.parts_of(state, move)
        if min(parts) < -1 or kind >= core.kind_count or max(cells) >= core.cell_count:
            raise Fault(f"the parts of {quote(token)} are {parts}, which do not fit `kind_count` and `cell_count`")
        if core.turn_of(state) != CHANCE and not rules.kind_of(state, move):
            raise Fault(f"kind_of() returned no text for {quote(token)}")
    for token in list(legal)[:2]:
        if read_step(rules, state, token.upper() if token.isascii() else token) != (token, legal[token]):
            raise Fault(f"{quote(token)} in capitals is read as another step")
    if legal and not all(rules.why_illegal(state, text) for text in _NONSENSE if text not in legal):
        raise Fault("why_illegal() returned no text")
    return bool(legal)


def repetition(trial: Trial, visit: Visit) -> bool:
    """Equal positions have equal keys, and none comes again after a step that is said to be irreversible."""
    core = trial.core
    if not core.repetition:
        return False
    keys: dict[int, int] = {}  # Of each hash
    later: set[int] = set()
    beyond: dict[int, str] = {}  # The keys that follow an irreversible step, with its token
    here: Visit | None = visit
    while here is not None:
        key = core.repetition_key_of(here.state)
        if keys.setdefault(core.hash_of(here.state), key) != key:
            raise Fault("repetition_key() gave two keys for one position")
        if key and key in beyond:
            raise Fault(f"irreversible() holds for {quote(beyond[key])}, but a position from before it came again")
        later.add(key)
        if here.irreversible:
            beyond |= dict.fromkeys(later, here.token)
            later.clear()
        here = here.before
    return True


def round_trips(trial: Trial, visit: Visit) -> bool:
    """A saved record and a second copy of the rules both arrive at the same position."""
    rules, state = trial.rules, visit.state
    position = from_document(json.loads(json.dumps(trial.record(visit))), type(rules))
    if rules.identity(unwrap(position)[1]) != rules.identity(state):
        raise Fault("the record of these steps is read back as another position")
    fresh = type(rules)(rules.options)
    again = trial.root.state
    for token in visit.tokens():
        move = fresh.legal(again).get(token)
        if move is None:
            break
        again = fresh.core.after(again, move)
    if fresh.core.hash_of(again) != trial.core.hash_of(state) or _face(fresh, again) != _face(rules, state):
        raise Fault(
            "playing these steps again gives another position; the rules must keep nothing outside the state, "
            "and must leave dice to a step of chance"
        )
    return True


def setups(trial: Trial, visit: Visit) -> bool:
    rules, state = trial.rules, visit.state
    setup = rules.write_setup(state)
    if setup is None:
        return False
    if rules.identity(rules.read_setup(Field(json.loads(json.dumps(setup)), "setup"))) != rules.identity(state):
        raise Fault("read_setup() turns what write_setup() wrote into another state")
    return True


def _face(rules: Rules, state: bytes) -> object:
    """All that the rules say about a position without playing on."""
    core = rules.core
    return (
        core.turn_of(state),
        core.returns_of(state),
        rules.legal(state),
        core.odds_of(state),
        core.repetition_key_of(state),
    )
