"""Where Trellis keeps what it can make again."""

import os
from pathlib import Path


def cache_folder() -> Path:
    if chosen := os.environ.get("TRELLIS_CACHE"):
        return Path(os.path.expanduser(chosen)).absolute()  # noqa: PTH111 - pathlib's raises for an unknown user
    from platformdirs import user_cache_path

    return user_cache_path("trellis", appauthor=False)
