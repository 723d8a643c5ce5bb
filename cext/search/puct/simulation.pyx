"""One thread's simulations in a tree with a value for each player (max-n; Sturtevant 2008).

A simulation descends to a child without children. What it does there depends on the source of values:
- PLAYOUTS: the first visit plays a random game, and the second adds the node and goes on below it.
- EVALUATOR: it adds the node and evaluates its most promising children, be they a player's positions or chance's.
- BATCHES: it goes on through chance, adds a player's node, and leaves that in a queue. `answer` finishes it later.

Proofs are backed up, through chance too. As in the search for two, a well-visited child gets several simulations at a
time, which spares most of the walk through the top of the tree.
"""

cimport cython
from libc.string cimport memcpy

from trellis.cext.bits.atomic cimport fetch_to_write, lock, unlock
from trellis.cext.game cimport CHANCE, FIRST, MAX_MOVES, NOBODY, SECOND, Move, Outlook, State, is_duel, player_for
from trellis.cext.rules.library cimport Policy
from trellis.cext.search.evaluator cimport Evaluator
from trellis.cext.search.limits cimport may_step, may_visit
from trellis.cext.search.line cimport follow
from trellis.cext.search.memory cimport Region
from trellis.cext.search.puct.advantages cimport (
    advantage, bytes_for, can_be_steered, entry_of, lay_out, learn, policy_at,
)
from trellis.cext.search.puct.node cimport (
    BATCHES, EVALUATOR, PLAYOUTS, Summary, Tuning, blend, copy_values, record, select, set_priors, summarize,
)
from trellis.cext.search.puct.playout cimport play_out, table_of
from trellis.cext.search.puct.scale cimport is_win, scale_for, widen_range
from trellis.cext.search.puct.tree cimport (
    OPEN, PROVEN, UNSEEN, Edge, Node, Tree, edge_at, list_move, list_next, node_at, place_of,
)

cdef enum:
    BATCH_SHARE = 16  # A child gets at most this fraction of its visits at a time.
    FETCHED = 256  # Bytes of a child, while the step to it is made
    GLANCES = 8  # A new node has so many of its children evaluated.
    LOGITS_AN_ADVANTAGE = 10


@cython.final
cdef class Simulator:
    def __cinit__(self, Evaluator evaluator not None, Tree tree not None, Tuning tuning, list wins not None):
        self.evaluator, self.tree, self.tuning, self.scale = evaluator, tree, tuning, scale_for(wins)
        self.game, self.table = follow(evaluator.game, strict=True), table_of(evaluator.game)
        self.stride = (self.game.state_size + 63) & -64
        self.states = Region((MAX_TREE_DEPTH + 2) * self.stride)
        self.forget()

    cdef forget(self):
        if self.tuning.source == PLAYOUTS and self.tuning.rave and can_be_steered(self.table):
            self.lessons = Region(bytes_for(self.table))
            lay_out(&self.learned, self.table, self.lessons.start)

    cdef State* state(self, int ply) noexcept nogil:
        return self.states.start + ply * self.stride

    cdef int step(self, int ply, Move move) noexcept nogil:
        """Make the state at the next ply, and return who acts there."""
        memcpy(self.state(ply + 1), self.state(ply), self.game.state_size)
        return self.game.play(self.state(ply + 1), move)

    cdef bint may_grow(self, int ply) noexcept nogil:
        return ply < min(self.limits.depth, MAX_TREE_DEPTH)

    cdef void enter(self, Node* node) noexcept nogil:
        if self.shared:
            lock(&node.lock)

    cdef void leave(self, Node* node) noexcept nogil:
        if self.shared:
            unlock(&node.lock)

    cdef int search(self, int ply, Node* node, int budget, Summary* summary) noexcept nogil:
        """Begin up to `budget` simulations below a node, and return how many. A proof or a collision ends them."""
        cdef Edge* edge
        cdef int more, done = 0, waiting = self.waiting
        self.enter(node)
        while done < budget:
            edge = select(node, &self.tuning, &self.scale, &self.learned)
            more = self.visit(ply, node, edge, budget - done) if edge else 0
            done += more
            if not more or edge.status == PROVEN:
                break
        if not done or done > self.waiting - waiting:  # Leaves that wait have changed nothing yet.
            summarize(node, &self.tuning, &self.scale, summary)
        self.leave(node)
        return done

    cdef int visit(self, int ply, Node* node, Edge* edge, int budget) noexcept nogil:
        """Give a child one simulation or several. The node is locked before and after, but not in between."""
        cdef Node* child = node_at(self.tree, edge.child) if edge.child else NULL
        cdef int done, visits = edge.visits, waiting = self.waiting
        cdef Summary summary
        if self.starved or self.counter.stopped or not may_step(self.limits, &self.counter):
            return 0
        if child:
            fetch_to_write(child, FETCHED)
        summary.status, summary.steps = edge.status, 0
        copy_values(summary.values, &node.own[0] if edge.status == UNSEEN else &edge.values[0], self.scale.players)
        if edge == edge_at(node, node.listed - 1):
            list_next(node, &self.rng)
        edge.busy += 1
        self.leave(node)

        self.learned.trace[ply] = entry_of(&self.learned, node.turn, edge.move)
        cdef int turn = self.step(ply, edge.move)
        if child and turn != NOBODY and (turn == CHANCE and self.tuning.source == BATCHES or self.may_grow(ply + 1)):
            done = self.search(ply + 1, child, min(budget, 1 + visits // BATCH_SHARE), &summary)
        else:
            done = self.reach(ply + 1, turn, node, edge, visits, &summary, &child)

        self.enter(node)
        waiting = self.waiting - waiting
        edge.busy += waiting - 1
        edge.visits += done - waiting
        node.visits += done
        if child:
            edge.child = place_of(self.tree, child)
        if done > waiting or summary.status == PROVEN:
            record(edge, &summary, self.scale.players)
        return done

    cdef int reach(self, int ply, int turn, Node* parent, Edge* edge, int visits, Summary* summary,
                   Node** child) noexcept nogil:
        """Simulate at a child without children, and return 1 if the limits allowed it. `summary` is what was known."""
        cdef int source = self.tuning.source
        cdef bint grows = self.may_grow(ply), adds = grows
        cdef bint passes = source == BATCHES and turn == CHANCE  # Such an evaluator knows only players' positions.
        cdef Node* node = NULL
        self.deepest = max(self.deepest, ply)
        if self.is_decided(ply, turn, summary):
            return may_visit(self.limits, &self.counter)

        # 1. Add the node.
        if source == EVALUATOR and summary.status == UNSEEN:
            self.evaluate(ply, summary)
        if source == PLAYOUTS:
            adds = grows and visits > 0
        elif source == BATCHES:  # Even at the depth limit a leaf waits as a node.
            adds = ply < MAX_TREE_DEPTH if passes else grows or visits == 0
        if adds:
            node = self.expand(ply, turn, parent, edge, summary.values, visits)
            if not node:
                return 0
            if source == EVALUATOR or node.listed and edge_at(node, 0).status == PROVEN:
                child[0] = node
                summarize(node, &self.tuning, &self.scale, summary)
            elif source == PLAYOUTS or passes:
                child[0] = node
                return self.search(ply, node, 1, summary)

        # 2. Find its value.
        if not may_visit(self.limits, &self.counter):
            return 0
        self.at_the_depth += ply >= self.limits.depth or not grows and self.limits.open_ended
        if child[0]:
            return 1
        if node:
            self.defer(ply, node)
        elif source == PLAYOUTS:
            return self.sample(ply, visits, summary)
        else:
            summary.status = OPEN
        return 1

    cdef bint sample(self, int ply, int visits, Summary* summary) noexcept nogil:
        """Add a playout to the mean of so many, and return whether there was time."""
        cdef Summary playout
        cdef Policy policy = policy_at(&self.learned, ply, self.tuning.draws)
        if not play_out(self.evaluator.game, self.table, True, &policy if policy.weights else NULL, self.state(ply),
                        &self.rng, self.limits, &self.counter, playout.values):
            self.limits.forget_node()
            return False
        widen_range(&self.scale, playout.values)
        if policy.weights:
            learn(&self.learned, policy.length, playout.values, &self.scale)
        blend(summary.values, playout.values, <float>1 / (visits + 1), self.scale.players)
        summary.status = OPEN
        return True

    cdef Node* expand(self, int ply, int turn, Node* parent, Edge* edge, const float* own, int visits) noexcept nogil:
        """A node that so many simulations have found to be worth `own`, or NULL if the arena is full."""
        cdef Move moves[MAX_MOVES]
        cdef float logits[MAX_MOVES]
        cdef Node* node = self.tree.expand(self.game, self.state(ply), turn, parent, edge)
        cdef int slot, source = self.tuning.source
        if not node:
            self.starved = True
            return NULL
        copy_values(node.own, own, self.scale.players)
        node.weight = max(visits, 1) if source == EVALUATOR and turn != CHANCE else visits
        if turn != CHANCE:
            node.mean = own[player_for(turn)]
            if self.find_win(ply, node) or source == BATCHES:
                return node
            for slot in range(node.count):
                moves[slot] = edge_at(node, slot).move
            self.evaluator.priors(self.state(ply), moves, node.count, logits)
            for slot in range(node.count if self.learned.weights != NULL and ply > 0 else 0):
                logits[slot] = LOGITS_AN_ADVANTAGE * advantage(&self.learned, turn, moves[slot])
            set_priors(node, logits, self.tuning.temperature)
        for _ in range(min(<int>node.count, GLANCES) if source == EVALUATOR else 0):
            self.glance(ply, list_next(node, &self.rng))
        list_next(node, &self.rng)
        return node

    cdef bint find_win(self, int ply, Node* node) noexcept nogil:
        """List and prove a move that wins at once, if there is one. Slow rules are not asked: the root tries all."""
        cdef Summary summary
        cdef Outlook outlook
        cdef int slot
        if self.scale.for_points or self.game.interpreted or not ply:
            return False
        if is_duel(self.game):
            self.game.outlook(self.state(ply), &outlook)
            if outlook.soonest[node.turn] > 1:
                return False
        for slot in range(node.count):
            if not may_step(self.limits, &self.counter):
                break
            if self.step(ply, edge_at(node, slot).move) == NOBODY:
                self.is_decided(ply + 1, NOBODY, &summary)
                if is_win(&self.scale, player_for(node.turn), summary.values):
                    record(list_move(node, slot), &summary, self.scale.players)
                    return True
        return False

    cdef void glance(self, int ply, Edge* edge) noexcept nogil:
        """Note what the rules, or else a compiled evaluator, say of a child before any simulation."""
        cdef Summary summary
        if not may_step(self.limits, &self.counter):
            return
        summary.status, summary.steps = UNSEEN, 0
        if not self.is_decided(ply + 1, self.step(ply, edge.move), &summary) and self.tuning.source == EVALUATOR:
            self.evaluate(ply + 1, &summary)
        record(edge, &summary, self.scale.players)

    cdef bint is_decided(self, int ply, int turn, Summary* summary) noexcept nogil:
        """Whether the rules know how a state ends. If so, that is written."""
        cdef Outlook outlook
        if turn == NOBODY:
            self.game.returns(self.state(ply), summary.values)
            widen_range(&self.scale, summary.values)
            summary.status, summary.steps = PROVEN, 0
            return True
        if not is_duel(self.game):
            return False
        self.game.outlook(self.state(ply), &outlook)
        if outlook.winner == NOBODY:
            return False
        summary.values[FIRST], summary.values[SECOND] = outlook.winner == FIRST, outlook.winner == SECOND
        summary.status, summary.steps = PROVEN, outlook.soonest[outlook.winner]
        return True

    cdef void evaluate(self, int ply, Summary* summary) noexcept nogil:
        self.evaluator.values(self.state(ply), summary.values)
        widen_range(&self.scale, summary.values)
        summary.status = OPEN

    cdef void defer(self, int ply, Node* leaf) noexcept nogil:
        self.waiting += 1
        self.queue.put(self.queue.context, leaf, self.state(ply))

    cdef void answer(self, Node* leaf, const float* values, float* logits) noexcept nogil:
        """Finish the simulation that waits at a leaf, with each player's value and a logit for each of its edges."""
        cdef Node* node = leaf
        cdef Edge* edge
        cdef Summary summary
        self.waiting -= 1
        leaf.weight += 1
        blend(leaf.own, values, 1 / leaf.weight, self.scale.players)
        widen_range(&self.scale, values)
        set_priors(leaf, logits, self.tuning.temperature)
        list_next(leaf, &self.rng)
        summarize(leaf, &self.tuning, &self.scale, &summary)
        if leaf.parent:
            edge_at(node_at(self.tree, leaf.parent), leaf.slot).child = place_of(self.tree, leaf)
        while node.parent:
            edge = edge_at(node_at(self.tree, node.parent), node.slot)
            edge.busy -= 1
            edge.visits += 1
            record(edge, &summary, self.scale.players)
            node = node_at(self.tree, node.parent)
            summarize(node, &self.tuning, &self.scale, &summary)
