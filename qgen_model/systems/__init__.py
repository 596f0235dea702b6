"""One module for each kind of model. A recipe's `system` names its module.

A module defines `Recipe`, `ROLE` and `load(folder)`. One that can be trained also defines
`train(recipe, run)`. Getting a model downloads its recipe's `backbone`, or calls the module's
`prepare(folder, progress)` where it must also be converted.
Importing a module is cheap: Keras is imported inside the functions that need it.
"""

import importlib
import os
import pkgutil
from types import ModuleType

from qgen_model.errors import InputError

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")  # TensorFlow reads this as it is imported.


def find_system(name: object) -> ModuleType:
    """The module of the system that a recipe names."""
    known = [module.name for module in pkgutil.iter_modules(__path__) if module.name[0] != "_"]
    if name not in known:
        raise InputError("bad_recipe", f"The recipe's `system` must be one of {', '.join(known)}.")
    return importlib.import_module(f"{__name__}.{name}")
