"""Lets `python -m trellis.cli` stand for `trellis`."""

from trellis.cli.main import trellis

if __name__ == "__main__":
    trellis()
