"""Features are the packages in `app`. Each may have `views`, `tables` and `jobs` modules."""

import importlib
from pathlib import Path
from types import ModuleType


def import_from_features(name: str) -> list[ModuleType]:
    """Import the module called `name` from every feature that has one."""
    files = sorted(Path(__file__).parent.glob(f"*/{name}.py"))
    return [importlib.import_module(f"app.{file.parent.name}.{name}") for file in files]
