"""The record of what a strategy has used, which a worker keeps and its parent reads."""

import os
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Uses:
    """What a strategy's own code has used. Paths are text, which suits any system."""

    code: set[str] = field(default_factory=set)
    data: set[str] = field(default_factory=set)
    programs: set[str] = field(default_factory=set)
    """Those that it started or loaded, and the files that it named to them."""
    written: set[str] = field(default_factory=set)
    """Files that it may have changed itself."""
    variables: set[str] = field(default_factory=set)
    debugger: bool = False

    def relative_to(self, copies: Path, folder: Path) -> "Uses":
        """The same, with each file below `copies` named as it is from `folder`."""

        def renamed(files: set[str]) -> set[str]:
            return {
                Path(os.path.relpath(f, folder)).as_posix() if Path(f).is_relative_to(copies) else f
                for f in files
            }

        code, data, programs = map(renamed, (self.code, self.data, self.programs))
        return Uses(code, data, programs, renamed(self.written), self.variables)
