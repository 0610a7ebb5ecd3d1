"""`abut testbed` and `abut view`, which show their work in a browser. They need `abut[view]`."""

from abut.view._command import main

__all__ = ["main"]
