"""Starts the two programs, with Ctrl-C in hand before the slow imports. `python -m trellis.cli` is `trellis`."""

from trellis.cli import interruption


def trellis() -> None:
    interruption.exit_on_next()
    from trellis.cli import main

    main.trellis()


def analyze() -> None:
    interruption.exit_on_next()
    from trellis.cli import main

    main.analyze()


if __name__ == "__main__":
    trellis()
