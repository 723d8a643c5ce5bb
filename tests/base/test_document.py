"""Files as people save them, and files that must be refused."""

import codecs
import io
import json
import sys
from pathlib import Path

import pytest

import trellis
from trellis.base import document
from trellis.rules.sources import entries, open_game, read_positions

CLEAN = {"game": "breakthrough", "moves": ["a2-a3", "b7-b6"], "info": {"players": "Zoë – Åsa"}}
TEXT = json.dumps(CLEAN, indent=2, ensure_ascii=False)
LINE = json.dumps(CLEAN, ensure_ascii=False)
SAVED_AS = {
    "utf-8": str.encode,
    "utf-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "two marks": lambda text: codecs.BOM_UTF8 + text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 big-endian": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-le"),
    "utf-32": lambda text: text.encode("utf-32"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-16 crlf": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "blank lines": lambda text: ("\n \n" + text.replace("\n", "\n\n") + "\n\n").encode(),
    "end-of-file mark": lambda text: f"{text}\r\n\x1a".encode(),
    "no-break spaces": lambda text: text.replace('": ', '":\u00a0').encode(),
}


def refusal(tmp_path, content, name="bad.json"):
    path = tmp_path / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    with pytest.raises(trellis.PositionError) as caught:
        list(read_positions(path))
    assert str(caught.value).startswith(f"{path}: ")
    return str(caught.value).removeprefix(f"{path}: ")


@pytest.mark.parametrize("encode", SAVED_AS.values(), ids=SAVED_AS)
class TestHoweverSaved:
    expected = {"format": 1} | CLEAN

    def test_a_file_loads(self, tmp_path, encode):
        (tmp_path / "p.json").write_bytes(encode(TEXT))
        assert trellis.load(tmp_path / "p.json").to_dict() == self.expected

    def test_lines_load(self, tmp_path, encode):
        (tmp_path / "p.JSONL").write_bytes(encode(f"{LINE}\n{LINE}"))
        assert [position.to_dict() for position in read_positions(tmp_path / "p.JSONL")] == [self.expected] * 2

    @pytest.mark.parametrize(("text", "count"), [(TEXT, 1), (LINE, 1), (f"{LINE}\n{LINE}\n", 2)], ids="abc")
    def test_standard_input_loads(self, monkeypatch, encode, text, count):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(encode(text))))
        assert [position.to_dict() for position in read_positions("-")] == [self.expected] * count


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty; expected a JSON object"),
        ("1", "expected a JSON object"),
        ('[{"game": "connect4"}]', "not a list; analyze takes several positions in a .jsonl file"),
        ('{"game": "connect4",\n "game": "cups"}', "line 2, column 2: the key 'game' is given twice"),
        ('{"game": "connect4", "g\\u0061me": "cups"}', "line 1, column 22: the key 'game' is given twice"),
        ('{"game": "connect4", " Game": "cups"}', "the key 'game' is given twice"),
        ('{"game": "connect4", "info": {"a": [{"b": 1, "b": 2}]}}', "line 1, column 46: the key 'b' is given twice"),
        ('{"game": "connect4",\r"info": NaN}', "line 2, column 9: NaN is not a number that JSON allows"),
        ('{"game": "connect4", "info": 1e999}', "info: inf is not a number that JSON allows"),
        ('{"game": "connect4",}', "remove the comma"),
        ("{'game': 'connect4'}", "line 1, column 2: not JSON: use straight double quotes"),
        ("{“game”: 1}", "use straight double quotes"),
        ('{"game": "connect4" // mine\n}', "JSON has no comments"),
        ('{"game": "connect4", "moves": [1', "the text ends before its brackets are closed"),
        ('{"game": "connect4"}\n{"game": "connect4"}', "line 2, column 1: not JSON: a second position follows"),
        ('{"game": "connect4"}}', "more text follows the closing bracket"),
        ("4 4 5 3", "expected an object"),
        (codecs.BOM_UTF16_LE + b"{\0x", "not valid UTF-16"),
        (b"\x89PNG\r\n\x1a\n\xff", "not JSON"),
        ('{"game": "conect4"}', "game: unknown game 'conect4'; did you mean 'connect4'?"),
        ('{"game": "connect4", "mvoes": []}', "unknown key 'mvoes'; did you mean 'moves'?"),
        ('{"moves": []}', "game: missing"),
        ('{"game": "connect4", "format": 2, "clock": 5}', "format: format 2 needs a newer Trellis"),
        ('{"game": "\\u001b[2J"}', "unknown game '\\x1b[2j'"),
    ],
)
def test_a_bad_file_is_refused_with_place_and_cause(tmp_path, content, message):
    assert message in refusal(tmp_path, content)


def test_equal_keys_of_different_objects_and_brackets_in_text_are_no_fault():
    text = '{"a": {"a": 1, "b": "\\"a\\": [{ NaN"}, "b": [{"a": 1}, {"a": "\u00a0"}]}'
    assert document.parse(text) == json.loads(text)


@pytest.mark.parametrize("name", ["big.json", "big.jsonl"])
def test_size_is_limited(tmp_path, name):
    assert "larger than the limit of 4 MB" in refusal(tmp_path, LINE + " " * document.MAX_BYTES, name)


def test_nesting_is_limited_alike_in_files_and_dicts(tmp_path):
    def nested(levels):
        return '{"game": "connect4", "info": ' + "[" * (levels - 1) + "]" * (levels - 1) + "}"

    assert trellis.load(document.parse(nested(64))).to_dict()["info"]
    assert "nested more than 64 levels" in refusal(tmp_path, nested(65))
    assert "nested more than 64 levels" in refusal(tmp_path, nested(500_000))
    with pytest.raises(trellis.PositionError, match="nested more than 64 levels"):
        trellis.load(json.loads(nested(65)))


def test_a_huge_number_is_refused(tmp_path):
    assert "thousands of digits" in refusal(tmp_path, '{"format": ' + "9" * 100_000 + "}")


@pytest.mark.parametrize(("name", "cause"), [("none.json", "No such file"), (".", "Is a directory"), ("a\0", "null")])
def test_an_unreadable_file_is_named(tmp_path, name, cause):
    with pytest.raises(trellis.PositionError, match=f"cannot be read: .*{cause}"):
        trellis.load(tmp_path / name)


def test_a_bad_line_is_named_after_the_good_ones_were_read(tmp_path):
    path = tmp_path / "book.jsonl"
    path.write_text('{"game": "connect4"}\n\n{"game": connect4}\n')
    positions = read_positions(path)
    assert next(positions).to_move == "x"
    with pytest.raises(trellis.PositionError, match=r"book\.jsonl: line 3, column 10: not JSON"):
        next(positions)


def test_lines_survive_the_seams_between_chunks(tmp_path):
    lines = [f"é{number}" * (number % 7) for number in range(30_000)]
    for encoding in ("utf-8", "utf-16"):
        (tmp_path / "long").write_bytes("".join(f"{line}\r\n" for line in lines).encode(encoding))
        assert list(document.read_lines(tmp_path / "long")) == lines


def test_a_fault_in_standard_input_keeps_its_line_number(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO('\n{\n\n"game": connect4}'))
    with pytest.raises(trellis.PositionError, match="standard input: line 4, column 9"):
        list(read_positions("-"))


@pytest.mark.parametrize(("first", "cause"), [("// mine", "JSON has no comments"), ("```json", "remove the ``` lines")])
def test_text_before_a_position_in_standard_input_is_the_fault_named(monkeypatch, first, cause):
    monkeypatch.setattr(sys, "stdin", io.StringIO(f"{first}\n{TEXT}"))
    with pytest.raises(trellis.PositionError, match=f"standard input: line 1, column 1: not JSON: {cause}"):
        open_game("-")


@pytest.mark.parametrize("content", [TEXT, f"[\n{LINE},\n{LINE}\n]"], ids=["object", "list"])
def test_indented_json_in_a_jsonl_file_is_one_fault(tmp_path, content):
    assert refusal(tmp_path, content, "book.jsonl") == "line 1: a .jsonl file holds one whole position on each line"


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (b"x" * (document.MAX_BYTES + 1), "larger than the limit"),
        (b" " * (document.MAX_BYTES + 2**18), "larger than the limit"),
        (b"\xef\xbb\xbf\xff", "byte 3: not valid UTF-8"),
    ],
    ids=["just too long", "far too long", "not text"],
)
def test_an_unreadable_line_costs_only_itself(tmp_path, bad, cause):
    good = b'{"game": "connect4"}'
    (tmp_path / "p.jsonl").write_bytes(b"\r\n".join([good, bad, good, bad]))
    found = list(entries(tmp_path / "p.jsonl"))
    assert [entry.line for entry in found] == [1, 2, 3, 4]
    assert found[0].load() == found[2].load()
    for entry in found[1::2]:
        with pytest.raises(trellis.PositionError, match=f"line {entry.line}: {cause}"):
            entry.load()


def test_an_endless_line_is_refused_at_the_limit(monkeypatch):
    with Path("/dev/zero").open() as zeros:
        monkeypatch.setattr(sys, "stdin", zeros)
        with pytest.raises(trellis.PositionError, match="standard input: line 1: larger than the limit"):
            open_game("-")


def test_only_a_text_that_may_be_at_fault_is_walked_for_the_place(monkeypatch):
    monkeypatch.setattr(document, "_check_landmarks", pytest.fail)
    assert document.parse('{"a": [{"a": "NaN"}, {"a": 1}]}') == {"a": [{"a": "NaN"}, {"a": 1}]}
