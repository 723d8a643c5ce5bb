"""What a record's `info` says of its result. That holds only for the steps that the record came with."""

from typing import Any

from trellis.rules.narrator import doing
from trellis.rules.position import Position

KEYS = ("result", "score", "returns", "loser", "end", "reason")
RECORDED = "trellis_recorded"


def keys_in(info: object) -> list[str]:
    """A `score` or a `reason` alone may mean anything."""
    is_record = isinstance(info, dict) and ("result" in info or {"score", "end"} <= info.keys())
    return [key for key in KEYS if key in info] if isinstance(info, dict) and is_record else []


def declared(position: Position, info: object) -> tuple[str, str] | None:
    """The result and its cause, where a tournament has ended a game that the rules have not."""
    if position.result or not isinstance(info, dict) or not isinstance(info.get("end"), str):
        return None
    if isinstance(info.get("result"), str):
        return info["result"], info["end"]
    if len(position.players) == 2 and info.get("score") in (0, 0.5, 1):
        return "draw" if info["score"] == 0.5 else position.players[info["score"] == 0], info["end"]
    return None


def verdict_view(position: Position, info: Any) -> dict[str, str] | None:
    if not (found := declared(position, info)):
        return None
    result, end = found
    status = {"draw": "the game is drawn", "loss": "the game is lost"}.get(result) or doing(result, "win")
    return {"status": status[:1].upper() + status[1:], "note": f"{end}: {info['reason']}" if "reason" in info else end}


def for_other_steps(position: Position, info: Any, recorded: str) -> Any:
    """`info` for a game whose main line may no longer be the recorded one. The old result is then set aside."""
    if " ".join(position.history) == recorded or not (keys := keys_in(info)):
        return info
    notes = {key: value for key, value in info.items() if key not in keys}
    notes[RECORDED] = notes.get(RECORDED) or {"moves": recorded, **{key: info[key] for key in keys}}
    return notes | ({"result": position.result} if position.result else {})
