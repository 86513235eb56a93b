"""Where a prepared model lies in the cache."""

import hashlib
import os
import re
from pathlib import Path

# Raise it when a change to compiling changes the vectors or the files.
FORMAT = 2
MANIFEST_FILE = "manifest"  # written last


def model_folder(cache_dir: Path, name: str) -> Path:
    digest = hashlib.blake2b(ascii(name).encode(), digest_size=4).hexdigest()
    readable = re.sub(r"[^A-Za-z0-9_-]+", "_", Path(name).name)[:48]
    return cache_dir / "models" / f"{readable}-{digest}-v{FORMAT}"


def table_folder(cache_dir: Path, name: str) -> Path:
    """Return the folder of the model's table of words: beside the model's own, unless that place is read-only."""
    models, folder = cache_dir / "models", f"{model_folder(cache_dir, name).name}.table"
    return (models if os.access(models, os.W_OK) else cache_dir / "vectors") / folder
