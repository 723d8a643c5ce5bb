"""Chooses the executor that the user's settings ask for."""

from trellis.base.fields import Field
from trellis.search.engine import usable_cores
from trellis.workers.executor import Executor, InlineExecutor

MAX_WORKERS = 1024


def open_executor(workers: int | None = None, cluster: str | None = None) -> Executor:
    """An executor with that many processes (by default one for each core), or on the Dask scheduler at an address."""
    if cluster is not None:
        from trellis.workers.cluster import ClusterExecutor

        if workers is not None:
            Field(workers, "workers").fail("a cluster has its own workers; give workers or cluster, not both")
        return ClusterExecutor(Field(cluster, "cluster").text())
    count = Field(workers, "workers").integer(1, MAX_WORKERS, default=usable_cores())
    if count == 1:
        return InlineExecutor()
    from trellis.workers.pool import PoolExecutor

    return PoolExecutor(count)
