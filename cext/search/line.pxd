from trellis.cext.game cimport Game, State


# The game as one thread's search must see it: the game itself, unless it has a rule of repetition. If not `strict`,
# a move that is illegal by repetition is listed below the root, and loses at once. That gives the same values.
cdef Game follow(Game game, bint strict)
# The flat state from which a game that `follow` gave plays on. It replaces the one given before, and all below that.
cdef const State* root_of(Game followed, bytes state) except NULL
