"""Prints the oldest version of each library that pyproject.toml allows, as pip requirements."""

import re
import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
extras = project["optional-dependencies"]
for requirement in [*project["dependencies"], *extras["dask"], *extras["tune"]]:
    print(re.sub(r">=([^,]+).*", r"==\1", requirement))
