"""The program that each process of a `PoolExecutor` runs."""

import pickle
import signal
import sys
import traceback
from contextlib import suppress
from multiprocessing.connection import Connection

from trellis.agents.process import unpickle


def serve(connection: Connection) -> None:
    sys.path[:] = connection.recv()
    while True:
        connection.send_bytes(answer(connection.recv_bytes()))


def answer(request: bytes) -> bytes:
    """For a pickled function and task: whether it succeeded, and its result or its exception, pickled."""
    try:
        function, task = unpickle(request)
        return pickle.dumps((True, function(task)))
    except Exception as error:
        return _failure(error)


def _failure(error: Exception) -> bytes:
    trace = "".join(traceback.format_exception(error))
    error.add_note(f"In a worker:\n{trace}")
    try:
        pickle.loads(pickled := pickle.dumps((False, error)))
    except Exception:
        return pickle.dumps((False, RuntimeError(trace)))
    return pickled


if __name__ == "__main__":
    # Unwind, so that agents are closed in good order. A SystemExit would be blamed on the plug-in that it hits.
    with suppress(EOFError, ConnectionError, KeyboardInterrupt):
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        serve(Connection(int(sys.argv[1])))
