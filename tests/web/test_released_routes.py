"""Every route of release 29cb29f still takes its request, and answers with at least what it did then.

released_routes.json holds requests, each with the `outline` of that release's answer.
"""

import json
from pathlib import Path

CALLS = json.loads(Path(__file__).with_name("released_routes.json").read_text())
DRAWINGS = ("shape", "marks", "firstMark", "icon")  # Each is [tag, attributes, content], and free within that.


def outline(value, depth=6):
    """JSON with the names of types in place of values, and only the first items of each list."""
    if isinstance(value, dict) and depth:
        return {key: outline(item, 1 if key in DRAWINGS else depth - 1) for key, item in value.items()}
    if isinstance(value, list) and depth:
        return [outline(item, depth - 1) for item in value[:3]]
    return "number" if type(value) in (int, float) else type(value).__name__


def answer(client, call):
    response = client.request(call["method"], call["path"], json=call.get("json"), content=call.get("text"))
    kind = response.headers["content-type"]
    if kind == "application/x-ndjson":
        body = outline(json.loads(response.text.splitlines()[-1]))
    else:
        body = outline(response.json()) if kind == "application/json" else response.content[:4].hex()
    return {"status": response.status_code, "type": kind, "body": body}


def cut_to(now, then):
    """An outline without the keys that were added since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: cut_to(item, then[key]) for key, item in now.items() if key in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(cut_to, now, then))
    return now


def served_games(folder):
    record = {"game": "connect4", "moves": "443", "info": {"players": {"x": "A", "o": "B"}}}
    (folder / "games.jsonl").write_text(f"{json.dumps(record)}\n" * 2)
    return folder


def test_each_released_route_answers_in_its_released_shape(connect, tmp_path):
    client = connect(served_games(tmp_path))
    for call in CALLS:
        assert cut_to(answer(client, call), call["answer"]) == call["answer"], call["path"]
