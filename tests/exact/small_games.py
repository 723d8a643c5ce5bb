"""Games with an index that are solved in a moment."""

from trellis.cext.exact.index import ListedIndex
from trellis.games.cups.rules import Cups
from trellis.plugins import PythonGame
from trellis.plugins.loading import from_class

RESULTS = {"first": 1, "draw": 0.5, "second": 0}


def small_cups(rows=2, columns=3, **options):
    """CUPS on a grid smaller than its options allow, and its start."""
    defaults = {name: option.default for name, option in Cups.known_options.items()}
    rules = Cups.with_options(defaults | {"rows": rows, "columns": columns} | options)
    return rules, rules.start()


def graph_game(graph, listed=None):
    """The rules, and the state of each node, of a game given as {node: (who acts, successors)}.

    A successor is a node or a result, and is also the token that leads there. Chance picks one uniformly.
    """

    class Graph(PythonGame):
        def start(self):
            return "start"

        def result(self, node):
            return node if node in RESULTS else None

        def to_move(self, node):
            return "first" if node == "start" else graph[node][0]

        def moves(self, node):
            return graph if node == "start" else graph[node][1]

        def chances(self, node):
            return dict.fromkeys(graph[node][1], 1 / len(graph[node][1]))

        def play(self, node, token):
            return token

    kind = from_class(Graph)
    rules = kind.with_options({})
    states = {node: rules.core.after(rules.start(), move) for node, move in rules.legal(rules.start()).items()}
    kind.index = lambda self: ListedIndex(self.core, str(hash(str(graph))), [states[node] for node in listed or graph])
    return rules, states
