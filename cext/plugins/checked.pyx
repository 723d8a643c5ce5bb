"""Asks a game written in Python about its own states, and holds each answer to the contract."""

cimport cython
from libc.math cimport fabs
from libc.stdint cimport uint64_t

from trellis.cext.bits.random cimport Rng, below, random_word, weighted
from trellis.cext.bits.word cimport bit
from trellis.cext.game cimport (
    CHANCE, FIRST, MAX_MOVES, MAX_PLAYOUT_STEPS, NOBODY, Playout, Watch, current_watch, finished, is_overdue, turn_for,
)
from trellis.cext.plugins.digest cimport digest

from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from reprlib import repr as brief

from trellis.cext.plugins.breach import Breach
from trellis.cext.plugins.digest import Mutable

cdef double TOLERANCE = 1e-6  # Of a sum of probabilities
cdef double LARGEST_TERM = 1e6
cdef double LARGEST_RETURN = 1e30


@cython.final
cdef class CheckedGame:
    def __init__(self, game, shortcut=None, teams=None):
        """`shortcut(state, seed)`, if given, plays a random game and returns its result and its length."""
        self.players = players = tuple(game.players)
        self.game, self.shortcut = game, shortcut
        self.to_move, self.result, self.play = game.to_move, game.result, game.play
        self.moves, self.chances = game.moves, game.chances
        self.actors = {name: turn_for(player) for player, name in enumerate(players)} | {"chance": CHANCE}
        sides = teams or {name: (name,) for name in players}
        side_of = {name: side for side in sides.values() for name in side}
        self.shares = {winner: [float(name in side) / len(side) for name in players]
                       for winner, side in (sides | side_of).items()}
        self.shares["draw"] = [1.0 / (max(len(sides), 2) * len(side_of[name])) for name in players]
        if len(players) == 1:
            self.shares["loss"] = [0.0]
        self.term_places = {name: place for place, name in enumerate(game.terms)}
        self.feature_count = game.feature_count

    cdef int turn_in(self, object state, float* score) except -1:
        result = self.result(state)
        if result is not None:
            score[0] = self.returns_in(state, result)[FIRST]
            return NOBODY
        return look_up(self.actors, self.to_move(state), "to_move", "")

    cdef object returns_in(self, object state, object result):
        shares = None if result is None else look_up(self.shares, result, "result", " or None")
        if not self.scored:
            return shares
        answer = self.game.returns(state)
        if not (isinstance(answer, Mapping) and set(answer) == set(self.players)
                and all([is_number(value) and abs(value) <= LARGEST_RETURN for value in answer.values()])):
            raise Breach("returns", f"returned {brief(answer)}; expected a dict from each player's name to a number")
        return [answer[name] for name in self.players]

    cdef list moves_in(self, object state):
        answer = self.moves(state)
        if type(answer) is not list and not isinstance(answer, Iterable):
            raise Breach("moves", f"returned {brief(answer)}; expected a list of tokens")
        cdef list tokens = list(answer)
        if not tokens:
            raise Breach("moves", "returned no moves, but result() says that the game goes on; "
                                  "end the game there, or offer a token such as 'pass'")
        return in_order(tokens, "moves")

    cdef list outcomes_in(self, object state, double* odds):
        answer = self.chances(state)
        if type(answer) is not dict and not isinstance(answer, Mapping):
            raise Breach("chances", f"returned {brief(answer)}; expected a dict from tokens to probabilities")
        cdef list outcomes = []
        cdef double total = 0
        cdef int i
        for token in in_order(list(answer), "chances"):
            chance = answer[token]
            if not (is_number(chance) and 0 <= chance <= 1):
                raise Breach("chances", f"gave {brief(token)} the probability {brief(chance)}; expected 0 to 1")
            if chance:
                odds[len(outcomes)] = chance
                total += odds[len(outcomes)]
                outcomes.append(token)
        if fabs(total - 1) > TOLERANCE:
            raise Breach("chances", f"returned probabilities that sum to {total:.7g}, not 1")
        for i in range(len(outcomes)):
            odds[i] /= total
        return outcomes

    cdef uint64_t hash_of(self, object state) except? 0:
        key = self.game.key(state)
        return digest_of(key, "play" if key is state else "key")

    cdef uint64_t repetition_key_of(self, object state) except? 0:
        key = self.game.repetition_key(state)
        return 0 if key is None else digest_of(key, "repetition_key") or 1

    cdef Playout playout_from(self, object state, Rng* rng) except *:
        cdef double odds[MAX_MOVES]
        cdef float score = 0.5
        cdef int steps, turn
        cdef list tokens
        cdef Watch* watch = current_watch()
        if self.shortcut is not None and not is_overdue(watch):
            result, steps = self.shortcut(state, random_word(rng) >> 33)
            return finished(self.shares[result][FIRST], steps)
        for steps in range(MAX_PLAYOUT_STEPS):
            turn = self.turn_in(state, &score)
            if turn == NOBODY:
                return finished(score, steps)
            if is_overdue(watch):
                return finished(0.5, steps)
            if turn == CHANCE:
                tokens = self.outcomes_in(state, odds)
                state = self.play(state, tokens[weighted(rng, odds, len(tokens))])
            else:
                tokens = self.moves_in(state)
                state = self.play(state, tokens[below(rng, len(tokens))])
            if state is None:
                raise Breach("play", "returned None; expected the next state")
        return finished(0.5, MAX_PLAYOUT_STEPS)

    cdef int write_terms(self, object state, float* terms) except -1:
        answer = self.game.evaluate(state)
        if type(answer) is not dict and not isinstance(answer, Mapping):
            raise Breach("evaluate", f"returned {brief(answer)}; expected a dict from the names in `terms` to numbers")
        for name, value in answer.items():
            if name not in self.term_places:
                raise Breach("evaluate", f"returned the term {brief(name)}, which is not in `terms`")
            if not (is_number(value) and -LARGEST_TERM <= value <= LARGEST_TERM):
                raise Breach("evaluate", f"gave {brief(name)} the value {brief(value)}; expected a finite logit")
            terms[<int>self.term_places[name]] = value
        return 0

    cdef int write_features(self, object state, uint64_t* words) except -1:
        cdef int index
        answer = self.game.features(state)
        if not isinstance(answer, Iterable):
            raise Breach("features", f"returned {brief(answer)}; expected a list of numbers")
        for feature in answer:
            if not ((type(feature) is int or isinstance(feature, Integral)) and 0 <= feature < self.feature_count):
                raise Breach("features", f"returned {brief(feature)}; expected a whole number below `feature_count`, "
                                         f"which is {self.feature_count}")
            index = feature
            words[index >> 6] |= bit(index & 63)
        return 0


cdef uint64_t digest_of(object key, str method) except? 0:
    try:
        return digest(key)
    except Mutable as error:
        raise Breach(method, f"returned a value that holds a {error.args[0].__name__}; a state must never change, so "
                             "build it from numbers, text, tuples, frozensets, enums and frozen dataclasses") from None


cdef inline bint is_number(object value) except -1:
    return isinstance(value, (float, int)) or isinstance(value, Real)


cdef object look_up(dict known, object answer, str method, str more):
    found = known.get(answer) if isinstance(answer, str) else None
    if found is None:
        raise Breach(method, f"returned {brief(answer)}; expected one of {', '.join(map(repr, known))}{more}")
    return found


cdef list in_order(list tokens, str method):
    if len(tokens) > MAX_MOVES:
        raise Breach(method, f"returned {len(tokens)} tokens; the limit is {MAX_MOVES}, so split the step in two")
    for token in tokens:
        if not isinstance(token, str):
            raise Breach(method, f"returned the token {brief(token)}; a token is text, such as 'a1'")
    tokens.sort()
    return tokens
