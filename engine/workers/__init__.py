"""Runs tasks in this machine's processes, or on a Dask cluster."""
