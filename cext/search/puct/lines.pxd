# Reads moves and lines out of a tree, for Python.

from trellis.cext.bits.atomic cimport lock, unlock
from trellis.cext.game cimport CHANCE, Move, player_for
from trellis.cext.search.puct.node cimport is_better_proof
from trellis.cext.search.puct.tree cimport FAR, OPEN, PROVEN, UNSEEN, Edge, Node, Tree, edge_at, node_at

cdef enum:
    MAX_LINE = 40


cdef inline tuple figures_of(const Edge* edge, int players):
    values = None if edge.status == UNSEEN else tuple([edge.values[player] for player in range(players)])
    steps = edge.steps if edge.status == PROVEN and edge.steps < FAR else None
    return edge.move, values, edge.status == PROVEN, steps, edge.visits


cdef inline Edge* likeliest(Node* node) noexcept nogil:
    """The likeliest outcome, or the most visited move unless a proven one is as good. NULL if none was seen."""
    cdef Edge* best = NULL
    cdef Edge* sure = NULL
    cdef Edge* edge
    cdef int slot, mover = player_for(node.turn)
    for slot in range(node.listed):
        edge = edge_at(node, slot)
        if node.turn == CHANCE:
            if not best or (edge.prior > best.prior if edge.prior != best.prior else edge.visits > best.visits):
                best = edge
        elif edge.status == PROVEN:
            if not sure or is_better_proof(edge, sure, mover):
                sure = edge
        elif edge.status == OPEN and (not best or (
                edge.visits > best.visits if edge.visits != best.visits else edge.values[mover] > best.values[mover])):
            best = edge
    if sure and (not best or sure.values[mover] >= best.values[mover] and sure.values[mover] != 0):
        return sure
    return best


cdef inline list line_from(Tree tree, int slot):
    """The line that begins with one of the root's edges. Other threads may be searching."""
    cdef Move line[MAX_LINE]
    cdef Node* node = node_at(tree, tree.root)
    cdef Node* child
    cdef Edge* edge
    cdef int length = 0
    if not tree.root or not 0 <= slot < node.count:
        raise IndexError("the root has no such move")
    with nogil:
        while node and length < MAX_LINE:
            lock(&node.lock)
            edge = likeliest(node) if length else edge_at(node, slot)
            child = node_at(tree, edge.child) if edge != NULL and edge.child != 0 else NULL
            if edge:
                line[length] = edge.move
                length += 1
            unlock(&node.lock)
            node = child
    return [line[slot] for slot in range(length)]
