"""What a game must keep to in order to be shown."""

from trellis.base.errors import quote
from trellis.plugins.conformance.trial import Fault, Trial, Visit
from trellis.rules.contract import CHANCE, NOBODY


def diagrams(trial: Trial, visit: Visit) -> bool:
    rules, state = trial.rules, visit.state
    if not isinstance(rules.diagram(state), str):
        raise Fault("diagram() must return text")
    scores = rules.scores(state)
    if scores is not None and set(scores) != set(rules.players):
        raise Fault("scores() must give the points of all players, by their names")
    return True


def scenes(trial: Trial, visit: Visit) -> bool:
    from trellis.rules.shapes import markup

    scene = trial.rules.scene(visit.state)
    if scene is None:
        return False
    legal = trial.rules.legal(visit.state)
    illegal = [token for token in scene.steps if token not in legal]
    if len(illegal) > len(trial.core.barred_moves(visit.state)):  # A scene need not know of repetition.
        raise Fault(f"the scene offers {quote(illegal[0])}, which is not legal")
    if scene.steps and trial.core.turn_of(visit.state) not in (CHANCE, NOBODY):
        for token in legal:
            if token not in scene.steps:
                raise Fault(f"the scene offers other moves but not {quote(token)}; a step without cells is a button")
    for name, cell in scene.cells.items():
        if not (0 <= cell.center[0] <= scene.width and 0 <= cell.center[1] <= scene.height):
            raise Fault(f"the cell {quote(name)} lies outside the scene")
    markup(scene.shape())
    return True
