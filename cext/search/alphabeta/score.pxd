# Alpha-beta's scores: integers, from the first player's side.
#
#   -INFINITE < sure losses < -ONE <= expected scores from 0 to 1 <= ONE < sure wins < INFINITE
#
# A sure win is the larger the sooner it comes. Only a finished game, or a sure outlook, makes one.

from libc.math cimport expf, logf

from trellis.cext.game cimport FIRST

cdef enum:
    ONE = 1 << 28
    INFINITE = ONE + 65536
    MAX_PLY = 128


cdef inline float win_chance(float logit) noexcept nogil:
    """The sigmoid, kept away from 0 and 1, which are for proofs."""
    return <float>1 / (<float>1 + expf(-logit if -14 < logit < 14 else -14 if logit > 0 else 14))


cdef inline int score_of(double expected) noexcept nogil:
    return <int>((2 * expected - 1) * ONE)


cdef inline double expected_of(int score) noexcept nogil:
    return 0.5 + 0.5 * max(-ONE, min(ONE, score)) / ONE


cdef inline int shifted(int score, float logits) noexcept nogil:
    """An expected score, moved by so many logits."""
    return score_of(win_chance(logf(<float>(ONE + score + 1) / <float>(ONE - score + 1)) + logits))


cdef inline int win_for(int player, int steps) noexcept nogil:
    return INFINITE - 1 - steps if player == FIRST else -INFINITE + 1 + steps


cdef inline int final_score(float result, int steps) noexcept nogil:
    return win_for(result == 0, steps) if result == 0 or result == 1 else score_of(result)


cdef inline bint is_sure(int score) noexcept nogil:
    return score > ONE or score < -ONE


cdef inline int steps_to_end(int score) noexcept nogil:
    return INFINITE - 1 - (score if score > 0 else -score)


cdef inline int sooner(int score, int steps) noexcept nogil:
    """A score as seen from `steps` further down the line."""
    return score + steps if score > ONE else score - steps if score < -ONE else score
