"""Find where things are handled in a codebase, and how its parts depend on each other."""

from typing import TYPE_CHECKING

from repomap.base.version import __version__ as __version__

if TYPE_CHECKING:
    from repomap.api.public import *  # noqa: F403
else:
    # Lazy, because parse children and the worker import this package too, and need none of it.
    def __getattr__(name: str) -> object:
        import importlib

        if name[:1].isupper() or name == "__all__":
            public = importlib.import_module("repomap.api.public")
            if name == "__all__" or name in public.__all__:
                return getattr(public, name)
        raise AttributeError(f"module 'repomap' has no attribute {name!r}")
