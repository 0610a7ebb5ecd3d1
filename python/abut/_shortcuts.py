"""Built-in functions that answer the plainest calls at once: see src/shortcuts.cpp."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from abut import _core
from abut._answers import Proximity
from abut._mesh import Mesh
from abut._pose import Pose
from abut._shapes import Shape

Function = TypeVar("Function", bound=Callable[..., Any])

_core.set_shortcut_classes(Shape, Mesh, Pose, Proximity, np.ndarray)


def with_shortcut(general: Function) -> Function:
    """The built-in function of the same name, signature and docstring, which falls back on this."""
    parameters = inspect.signature(general).parameters.values()
    bare = inspect.Signature([each.replace(annotation=each.empty) for each in parameters])
    doc = f"{general.__name__}{bare}\n--\n\n{inspect.getdoc(general)}"
    shortcut: Function = _core.make_shortcut(general.__name__, doc, general)
    return shortcut
