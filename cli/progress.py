"""Shows that a long job is alive, and lets Ctrl-C end it early."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from trellis.cli import interruption


def on_terminal() -> bool:
    return sys.stderr is not None and sys.stderr.isatty()


@contextmanager
def interruptible() -> Iterator[threading.Event]:
    """An event that the first Ctrl-C sets. A second one interrupts as usual."""
    stop = threading.Event()

    def ask_to_stop(number: int, frame: object) -> None:
        signal.signal(signal.SIGINT, interruption.unwind)
        stop.set()

    previous = signal.signal(signal.SIGINT, ask_to_stop)
    try:
        yield stop
    finally:
        signal.signal(signal.SIGINT, previous)


@contextmanager
def live_line() -> Iterator[Callable[[str], None]]:
    """A function that rewrites one line on standard error, if that is a terminal. The line is wiped at the end."""
    used = False

    def show(text: str) -> None:
        nonlocal used
        if on_terminal():
            used = True
            width = os.get_terminal_size(sys.stderr.fileno()).columns or 80
            print(f"\r{text[: width - 1]:{width - 1}}\r", end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if used:
            show("")


@contextmanager
def ticking(tick: Callable[[float], None]) -> Iterator[None]:
    """Call `tick` with the seconds gone by, twice a second, for work that cannot report by itself."""
    began, done = time.monotonic(), threading.Event()

    def run() -> None:
        while not done.wait(0.5):
            tick(time.monotonic() - began)

    clock = threading.Thread(target=run)
    clock.start()
    try:
        yield
    finally:
        done.set()
        clock.join()


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float], None]]:
    """A function that takes the fraction done. The bar appears on a terminal at its first call."""
    bar = None
    with ExitStack() as stack:

        def advance(fraction: float) -> None:
            nonlocal bar
            if bar is None:
                from tqdm import tqdm

                shape = "{l_bar}{bar}| {elapsed}<{remaining}"
                bar = stack.enter_context(tqdm(desc=label, total=1, bar_format=shape, leave=False, disable=None))
            bar.update(min(fraction, 1) - bar.n)

        yield advance
