"""What runs within a worker process. Only this part of `running` imports Numba."""
