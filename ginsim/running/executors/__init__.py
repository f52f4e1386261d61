"""Where tasks run: in watched processes on this machine, on a Dask cluster, or in this process."""
