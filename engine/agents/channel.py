"""Lines to and from a program that may hang, die or flood: every wait has a deadline, every buffer a bound."""

import os
import select
import signal
import subprocess
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from trellis.agents.abandonment import stop_if_abandoned
from trellis.agents.agent import Forfeit, Killed
from trellis.agents.process import GuardedProcess, describe_exit
from trellis.base.errors import printable

MAX_OUTPUT = 4 * 2**20  # Bytes on standard output and standard error together, in answer to one request
_LAST_WORDS = 200  # Bytes of standard error that a crash report quotes
_POLL_SECONDS = 0.5
EXIT_SECONDS = 3.0  # For a program that is on its way out. On a busy machine a shorter wait would miss its status.


class Channel:
    def __init__(self, command: Sequence[str], folder: str) -> None:
        pipe, home = subprocess.PIPE, folder if Path(folder).is_dir() else None
        self._process = GuardedProcess(command, stdin=pipe, stdout=pipe, stderr=pipe, bufsize=0, cwd=home)
        child = self._process.child
        assert child.stdin and child.stdout and child.stderr
        self._pipes = child.stdin, child.stdout, child.stderr
        self._input, self._output, self._errors = (pipe.fileno() for pipe in self._pipes)
        self._poll = select.poll()
        for descriptor in (self._output, self._errors):
            self._poll.register(descriptor, select.POLLIN)
        os.set_blocking(self._input, False)
        self._unsent = b""
        self._lines: deque[bytes] = deque()
        self._partial_line = self._last_words = b""
        self._received = 0

    def ask(self, request: str, seconds: float) -> Iterator[str]:
        """Send lines, and yield those that come back until the caller has its answer. Else raises Forfeit."""
        self._unsent += f"{request}\n".encode()
        self._poll.register(self._input, select.POLLOUT)
        self._received = 0
        deadline = time.monotonic() + seconds
        while True:
            while self._lines:
                yield self._lines.popleft().decode(errors="replace").strip()
            stop_if_abandoned()
            left = deadline - time.monotonic()
            ready = dict(self._poll.poll(1000 * min(max(left, 0), _POLL_SECONDS)))
            if self._errors in ready:
                self._read_errors()
            if self._output in ready:
                self._read_output()
            elif self._process.child.poll() is not None:  # A child of its own may be holding the pipe open.
                self._report_death()
            if self._input in ready:
                self._write()
            if self._received > MAX_OUTPUT:
                raise Forfeit(f"flooded its output with more than {MAX_OUTPUT // 2**20} MB")
            if left <= 0 and not self._lines:
                raise Forfeit(f"gave no answer in {seconds:.3g} s")

    def close(self, farewell: str | None = None) -> None:
        """End the program: at once, or after it has had a moment to act on a last line."""
        try:
            if farewell is not None:
                with suppress(OSError):
                    os.write(self._input, f"{farewell}\n".encode())
            self._pipes[0].close()
        finally:
            self._process.end(0 if farewell is None else EXIT_SECONDS)
            for pipe in self._pipes:
                pipe.close()

    def _write(self) -> None:
        try:
            self._unsent = self._unsent[os.write(self._input, self._unsent) :]
        except BlockingIOError:
            return
        except BrokenPipeError:
            self._report_death()
        if not self._unsent:
            self._poll.unregister(self._input)

    def _read_output(self) -> None:
        data = self._read(self._output)
        if not data:
            self._report_death()
        *lines, self._partial_line = (self._partial_line + data).split(b"\n")
        self._lines += lines

    def _read_errors(self) -> None:
        data = self._read(self._errors)
        if not data:
            self._poll.unregister(self._errors)
        self._last_words = (self._last_words + data)[-_LAST_WORDS:]

    def _read(self, descriptor: int) -> bytes:
        data = os.read(descriptor, 2**16)
        self._received += len(data)
        return data

    def _report_death(self) -> NoReturn:
        status = self._process.end(EXIT_SECONDS)
        if self._errors in dict(self._poll.poll(0)):
            self._read_errors()
        cause = "closed its pipe" if status is None else describe_exit(status)
        if last_line := self._last_words.decode(errors="replace").strip().rpartition("\n")[2]:
            cause += f": {printable(last_line)}"
        raise (Killed if status in (-signal.SIGKILL, -signal.SIGTERM) else Forfeit)(cause)
