"""Makes the class of rules for a plug-in, which no module holds."""

import copyreg
from abc import ABCMeta
from collections.abc import Callable
from typing import Any

from trellis.plugins.text import guards_for
from trellis.rules.contract import Rules

Recipe = tuple[Callable[..., Any], tuple[Any, ...]]


class Derived(ABCMeta):
    """A class that no module holds. It is pickled as the call that makes it again, in a worker for example."""

    recipe: Callable[[], Recipe]


copyreg.pickle(Derived, lambda kind: kind.recipe())


def derive(base: type[Rules], attributes: dict[str, Any], recipe: Callable[[], Recipe]) -> type[Rules]:
    """A subclass of `base` that can be pickled, and whose texts are harmless."""
    attributes = attributes | guards_for(base, attributes)
    kind: Any = Derived(base.__name__, (base,), attributes | {"recipe": staticmethod(recipe)})
    return kind  # type: ignore[no-any-return]
