"""How a run is carried out. None of these settings changes its results."""

import contextlib
import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, field_validator, model_validator

from ginsim.bots.loading.objects import Origin, live
from ginsim.bots.loading.sources import Source
from ginsim.errors import InputError
from ginsim.options import Options
from ginsim.running.executors.base import Executor
from ginsim.running.executors.local import Debugging, Local, usable_cores
from ginsim.running.notices import Notices


class Execution(Options):
    """`scheduler` is a Dask scheduler's address or a `distributed.Client`."""

    jobs: Annotated[int, Field(ge=1, le=1_024)] | None = None
    scheduler: Any = None
    out: Path | None = None
    reuse: Path | None = None
    debug: bool = False
    fail_fast: bool = False
    progress: bool = True
    save_data: bool = False

    @field_validator("reuse", mode="before")
    @classmethod
    def _folder(cls, value: Any) -> Any:
        return os.fspath(value) if isinstance(value, os.PathLike) else value

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.debug and self.scheduler:
            raise InputError("--debug plays on this machine, so it can't use a scheduler.")
        return self

    @contextlib.contextmanager
    def local(
        self,
        timeout: float,
        notices: Notices,
        workers: int | None = 0,
        origins: Iterable[Origin] = (),
    ) -> Iterator[Executor]:
        """An executor on this machine, with this many `workers` (None: all) started at once.

        To debug any of `origins` that was made in Python, it plays in this very process.
        """
        if self.debug:
            made_here = any(isinstance(each, Source) and live(each) for each in origins)
            with Debugging(made_here or not sys.flags.hash_randomization) as debugging:
                yield debugging
            return
        jobs = self.jobs or usable_cores()
        with Local(jobs, timeout, notices.compiling) as executor:
            if not self.scheduler:
                executor.pool.start(jobs if workers is None else min(workers, jobs))
            yield executor

    @contextlib.contextmanager
    def for_play(self, local: Executor, timeout: float, notices: Notices) -> Iterator[Executor]:
        """The executor for chunks: the cluster if there is one, and otherwise `local`."""
        if not self.scheduler:
            yield local
            return
        from ginsim.running.executors.cluster import Cluster

        local.close()
        with Cluster(self.scheduler, timeout, notices) as cluster:
            yield cluster
