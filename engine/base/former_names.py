"""Keeps the module names working that a release's programs import and its pickles hold."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

MOVED = {
    "trellis.adapters.openspiel_import": "trellis.plugins.openspiel.rules",
    "trellis.analysis": "trellis.search.analysis",
    "trellis.draw.editor": "trellis.rules.editor",
    "trellis.draw.scene": "trellis.rules.scene",
    "trellis.draw.shapes": "trellis.rules.shapes",
    "trellis.errors": "trellis.base.errors",
    "trellis.evaluation": "trellis.net.evaluation",
    "trellis.fields": "trellis.base.fields",
    "trellis.games.rules": "trellis.rules.contract",
    "trellis.learn.correction": "trellis.net.correction",
    "trellis.plugins.blame": "trellis.rules.blame",
    "trellis.plugins.options": "trellis.rules.options",
    "trellis.position": "trellis.rules.position",
}


class _Redirect:
    """A finder and loader that answers a former name with the very module that has the new one."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in MOVED else None  # type: ignore[arg-type]  # importlib.abc is slow

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(MOVED[module.__name__])


def install() -> None:
    sys.meta_path.append(_Redirect())
