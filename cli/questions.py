"""What `analyze` may be asked beside the best moves: why, why not, and what is the threat."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from threading import Event
from typing import Any, NamedTuple

from trellis.base.errors import PositionError
from trellis.cli.answers import Remark
from trellis.rules.position import Position
from trellis.rules.wording import change_words
from trellis.search.analysis import Analysis

_SHARED = ("engine", "nodes", "depth", "memory", "seed", "weights")  # An answer takes many searches, so not the time.


class Questions(NamedTuple):
    why: bool = False
    why_not: str | None = None
    threat: bool = False

    def check(self, position: Position) -> None:
        """Refuse, before the search, what cannot be asked here."""
        if self.why or self.why_not is not None:
            from trellis.study import reasons

            reasons.require_a_choice(position)
            if self.why_not is not None and reasons.play_steps(position, self.why_not, "--why-not") == position:
                raise PositionError("--why-not: expected one or more steps")

    def answer(
        self, position: Position, settings: Mapping[str, Any], stop: Event, analysis: Analysis | None = None
    ) -> list[Remark]:
        """As many answers as are found before a stop. The best turn is the analysis's."""
        remarks: list[Remark] = []
        if self != Questions():
            from trellis.study.tactics import Stopped

            shared = {name: settings[name] for name in _SHARED if name in settings} | {"stop": stop}
            with suppress(Stopped):
                remarks.extend(self._answers(position, analysis.turn if analysis else None, shared))
        return remarks

    def _answers(self, position: Position, best: tuple[str, ...] | None, settings: dict[str, Any]) -> Iterator[Remark]:
        from trellis.study import reasons

        best = best and best[: 1 if len(position.players) == 1 else None]
        if self.threat:
            fact = reasons.threat(position, **settings)
            text = fact.text if fact else "No threat was found to win, or to take or score anything."
            yield Remark("threat", fact and fact.to_dict(), "What is the threat?", text)
        if self.why:
            found = reasons.explain(position, best, better=best, **settings)
            yield Remark("why", found.to_dict(), f"Why {found.words}?", found.why)
        if self.why_not is not None:
            found = reasons.explain(position, self.why_not, better=best, **settings)
            verdict = "It is as good as the best turn, or nearly."
            if found.mark:
                article = "An" if found.mark == "inaccuracy" else "A"
                loss = change_words(position, found.player, -found.loss)
                verdict = f"{article} {found.mark} ({loss}). Better: {found.better_words}."
            yield Remark("why_not", found.to_dict(), f"Why not {found.words}?", f"{verdict} {found.why}")
