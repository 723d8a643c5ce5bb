"""Reaches the parts of the searches that Python cannot."""

from libc.string cimport memcpy

from trellis.cext.game cimport FIRST, Move, State
from trellis.cext.search.alphabeta.score cimport ONE, win_for
from trellis.cext.search.alphabeta.search cimport AlphaBeta
from trellis.cext.search.alphabeta.table cimport AT_LEAST, AT_MOST, PROVEN, Entry, Table, probe, store
from trellis.cext.search.evaluator cimport Evaluator
from trellis.cext.search.limits cimport Limits
from trellis.cext.search.mcts.node cimport Child, Summary
from trellis.cext.search.mcts.simulation cimport Simulator
from trellis.cext.search.mcts.tree cimport ChildBlock, Supply

FLAGS = {"at least": AT_LEAST, "at most": AT_MOST, "exact": AT_LEAST | AT_MOST}
WIN = win_for(FIRST, 9)


def begin_search(Table table):
    table.prepare(0)


def offer(Table table, key, depth, bound, score=0, proven=False):
    store(table, key, Entry(score, 0, depth, FLAGS[bound] | (PROVEN if proven else 0)))


def depth_held(Table table, key):
    cdef Entry entry
    return entry.depth if probe(table, key, &entry) else None


cdef class Prejudice(Evaluator):
    """Has priors, by move, and no evaluation."""

    cdef public dict given

    cdef void priors(self, const State* state, const Move* moves, int count, float* priors) noexcept nogil:
        with gil:
            for i in range(count):
                priors[i] = self.given[moves[i]]


def history_after_cutoff(AlphaBeta search, Limits limits, bytes state, dict history):
    """Starting from the first player's `history`, search one step deep for a win."""
    for move, value in history.items():
        search.history[move] = value
    search.limits, search.counter = limits, limits.start_counter(True)
    memcpy(search.frames[0].state, <const char*>state, search.game.state_size)
    search.search(0, FIRST, 1, ONE, ONE + 1)
    return {move: search.history[move] for move in history}


def means_after_pruning(Simulator thread, Limits limits, bytes state, int simulations):
    """Grow a tree and drop all its branches. Then give the root's favourite two visits.

    Returns the visits that it had, and its mean before and after each.
    """
    cdef Summary summary
    thread.limits, thread.counter = limits, limits.start_counter(True)
    memcpy(thread.state(0), <const char*>state, thread.game.state_size)
    thread.tree.root = thread.expand(0, FIRST)
    cdef ChildBlock* root = &thread.tree.blocks[thread.tree.root]
    thread.search(0, root, simulations, &summary)
    thread.tree.keep_from(simulations + 1)
    thread.supply = Supply(0, 0)

    visits, lane = max([(root.visits[i], i) for i in range(root.lanes)])
    assert not root.below[lane]
    means = [root.mean[lane]]
    for _ in range(2):
        thread.visit(0, root, Child(root, lane), 1)
        means.append(root.mean[lane])
    return visits, means
