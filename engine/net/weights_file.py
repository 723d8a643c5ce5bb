"""The file that holds a net: a .npz with a JSON `header` and an array of integers for each part."""

import io
import json
import math
import sys
import zipfile
from array import array
from collections.abc import Mapping
from typing import Any, NamedTuple

from trellis.base import document
from trellis.base.errors import PositionError, quote
from trellis.base.fields import Field
from trellis.cext.net import network
from trellis.net import npz
from trellis.net.correction import RANGES, Correction
from trellis.rules.contract import Rules
from trellis.rules.traits import is_duel
from trellis.rules.tuples import Tuples

FORMAT = 2
ENGINES = ("mcts", "alphabeta")
_SIZES = ("entries", "site_entries", "fewest", "most")
_KEYS_OF_FORMAT_2 = {"tuning", "unit", "calibration_nodes"}
_TERM_TOLERANCE = 1e-3


class Header(NamedTuple):
    game: str
    options: dict[str, Any]  # Those that differ from the defaults
    also: list[dict[str, Any]]  # Other options under which the net beat the hand-written evaluation
    features: str  # With `terms`, the signature of what the game showed the net
    terms: list[float]
    corrections: dict[str, Correction]  # Each engine's values go through its own before they are reported.
    command: str
    feature_version: int = 1
    tuning: Mapping[str, str] = {}  # As `Rules.tuning`, over which it is laid
    unit: float = 1.0  # The points that an output of 1 stands for
    calibration_nodes: Mapping[str, int] = {}  # Of the searches that each correction fits. Without, it fits any.

    def covers(self, rules: Rules) -> bool:
        return self.game == rules.name and rules.changed_options() in (self.options, *self.also)


class Weights(NamedTuple):
    header: Header
    width: int
    rows: int
    parameters: bytes  # 16-bit integers, in the machine's byte order
    tuples: Tuples = Tuples()
    tables: bytes = b""  # The same, for the tuples

    def untuned(self) -> "Weights":
        return self._replace(header=self.header._replace(tuning={}))

    def network(self, rules: Rules) -> network.Network:
        return network.Network(rules.core, self, rules.lens(self.header.feature_version), rules.keeps_score)


def new_header(rules: Rules, command: str) -> Header:
    signature = network.signature(rules.core, rules.start())
    return Header(rules.name, rules.changed_options(), [], *signature, {}, command, rules.feature_version)


def read_header(path: str) -> Header:
    with npz.opened(path) as archive:
        text = document.decode(npz.read_array(archive, "header", "|u1").data)
    with document.located("header"):
        data = document.parse(text)
        if isinstance(data, dict):
            Field(data.get("format"), "format").require_format(FORMAT)
        fields = Field(data).entries(("format", *Header._fields))
        corrections = fields["corrections"].entries(ENGINES)
        return Header(
            game=fields["game"].text(),
            options=_options(fields["options"]),
            also=[_options(options) for options in fields["also"].items(1000)],
            features=fields["features"].text(),
            terms=[term.number(-1e12, 1e12) for term in fields["terms"].items(1000)],
            corrections={
                engine: read_correction(correction)
                for engine, correction in corrections.items()
                if not correction.missing
            },
            command=fields["command"].text(),
            feature_version=fields["feature_version"].integer(1, 10**9, default=1),
            tuning=_tuning(fields["tuning"]),
            unit=fields["unit"].number(1e-12, 1e12, default=1.0),
            calibration_nodes=_calibration_nodes(fields["calibration_nodes"]),
        )


def read(path: str, rules: Rules) -> Weights:
    """The weights in a file, which must have been made for these rules."""
    header = read_header(path)
    require_fit(header, rules)
    with npz.opened(path) as archive:
        width = math.prod(npz.read_array(archive, "biases", "<i2").shape[1:])
        rows = math.prod(npz.read_array(archive, "policy_offsets", "<i2").shape)
        if width not in network.WIDTHS or not 0 < rows <= max(len(rules.players), 2) * rules.core.action_count:
            raise PositionError(f"no net of {rules.name} has {width} hidden units and {rows} policy rows")
        parameters = _read_parts(archive, network.shapes(rules.core, width, rows))
        if "starts.npy" not in archive.namelist():
            return Weights(header, width, rows, parameters)
        tuples = _read_tuples(archive)
        try:
            shapes = network.table_shapes(rules.core, tuples)
        except ValueError as error:
            raise PositionError(f"damaged: {error}") from None
        return Weights(header, width, rows, parameters, tuples, _read_parts(archive, shapes))


def encode(weights: Weights, rules: Rules, **extras: Any) -> bytes:
    """The content of a file of weights. A reader passes over any extra arrays."""
    import numpy as np

    header, tuples = weights.header, weights.tuples
    corrections = {engine: correction._asdict() for engine, correction in header.corrections.items()}
    fields = {**header._asdict(), "corrections": corrections}
    # What is not used is left out, so that an older Trellis can read the file if it has all that this needs.
    fields = {key: value for key, value in fields.items() if value != Header._field_defaults.get(key)}
    needed = FORMAT if tuples.starts or fields.keys() & _KEYS_OF_FORMAT_2 or not is_duel(rules) else 1
    arrays: dict[str, Any] = {"header": np.frombuffer(json.dumps({"format": needed, **fields}).encode(), np.uint8)}
    shapes = network.shapes(rules.core, weights.width, weights.rows)
    if tuples.starts:
        shapes |= network.table_shapes(rules.core, tuples)
        arrays["steps"] = np.frombuffer(tuples.steps, np.uint16).astype("<u2").reshape(shapes["inputs"][0], -1)
        arrays["starts"] = np.frombuffer(tuples.starts, np.int32).astype("<i4")
        arrays["sizes"] = np.array([getattr(tuples, name) for name in _SIZES], "<i4")
    rest = np.frombuffer(weights.parameters + weights.tables, np.int16).astype("<i2")
    for name, shape in shapes.items():
        arrays[name], rest = rest[: math.prod(shape)].reshape(shape), rest[math.prod(shape) :]
    # Most entries of the tables are never met. A checkpoint is written too often to be compressed.
    save = np.savez_compressed if tuples.starts and not extras else np.savez
    save(file := io.BytesIO(), **arrays, **extras)
    return file.getvalue()


def _read_parts(archive: zipfile.ZipFile, shapes: dict[str, tuple[int, ...]]) -> bytes:
    parts = []
    for name, shape in shapes.items():
        part = npz.read_array(archive, name, "<i2")
        if part.shape != shape:
            raise PositionError(f"{name}: made for another feature set: its shape is {part.shape}, not {shape}")
        parts.append(part.data)
    return _native("h", b"".join(parts)).tobytes()


def _read_tuples(archive: zipfile.ZipFile) -> Tuples:
    sizes = _native("i", npz.read_array(archive, "sizes", "<i4").data)
    if len(sizes) != len(_SIZES) or min(sizes) < 0:
        raise PositionError(f"sizes: expected {len(_SIZES)} counts")
    return Tuples(
        steps=_native("H", npz.read_array(archive, "steps", "<u2").data).tobytes(),
        starts=_native("i", npz.read_array(archive, "starts", "<i4").data).tobytes(),
        **dict(zip(_SIZES, sizes, strict=True)),
    )


def _native(code: str, data: bytes) -> "array[int]":
    numbers = array(code, data)
    if sys.byteorder == "big":
        numbers.byteswap()
    return numbers


def require_features(rules: Rules) -> None:
    words, limit = rules.core.feature_words, network.FEATURE_WORD_LIMIT
    if not words:
        raise PositionError(f"{rules.name} offers no features for a net to learn from")
    if words > limit:
        raise PositionError(f"{rules.name} offers {64 * words} features; the limit is {64 * limit}")


def require_fit(header: Header, rules: Rules) -> None:
    if header.game != rules.name:
        raise PositionError(f"made for the game {quote(header.game)}, not {quote(rules.name)}")
    if not header.covers(rules):
        given = rules.changed_options()
        name = next(name for name in (*given, *header.options) if given.get(name) != header.options.get(name))
        theirs = quote(header.options[name]) if name in header.options else "its default"
        raise PositionError(f"made for other options of {rules.name}: {quote(name)} was {theirs}")
    require_features(rules)
    if header.feature_version > rules.feature_version:
        raise PositionError(f"made for version {header.feature_version} of the features, which {rules.name} lacks")
    kind = type(rules)
    trained = kind.with_options(kind.read_options(Field(header.options, "header: options"), Field(None)))
    features, terms = network.signature(trained.lens(header.feature_version), trained.start())
    if (features, len(terms)) != (header.features, len(header.terms)) or not all(
        math.isclose(ours, theirs, rel_tol=_TERM_TOLERANCE, abs_tol=_TERM_TOLERANCE)
        for ours, theirs in zip(terms, header.terms, strict=True)
    ):
        raise PositionError(f"made for another feature set: the features or terms of {rules.name} have changed")


def _calibration_nodes(field: Field) -> dict[str, int]:
    return {engine: nodes.integer(1, 10**12) for engine, nodes in field.entries(ENGINES).items() if not nodes.missing}


def read_correction(correction: Field) -> Correction:
    parameters = correction.entries(tuple(RANGES))
    return Correction(*(parameters[name].number(*limits) for name, limits in RANGES.items()))


def _tuning(tuning: Field) -> dict[str, str]:
    """The engine checks the settings when it uses them."""
    return {kind: spec.text() for kind, spec in tuning.entries(("auto", *ENGINES)).items() if not spec.missing}


def _options(options: Field) -> dict[str, Any]:
    if not isinstance(options.value, dict):
        options.fail("expected an object")
    return options.value
