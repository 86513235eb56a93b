"""What a model's table of words leaves in the cache: the matrix, the graph that takes batches, and their checksums."""

import shutil
from collections.abc import Callable
from pathlib import Path

import numpy as np
from filelock import FileLock

from repomap.semantic.models.embedder import identity_of
from repomap.semantic.models.folders import MANIFEST_FILE
from repomap.semantic.models.kept_texts import KeptTexts
from repomap.semantic.models.manifest import GRAPH_FILE, Manifest
from repomap.semantic.models.table_embedder import TableEmbedder
from repomap.semantic.models.word_table import RECIPE, WORDS_FILE, WordTable
from repomap.semantic.records import checksums, read_record, unwritable, write_record

_MATRIX_FILE = "matrix.npy"


def open_table(
    folder: Path, model_folder: Path, manifest: Manifest, load: Callable[[], KeptTexts], on_fit: Callable[[], None]
) -> TableEmbedder:
    """Return the table in `folder`, made first if it is missing, damaged or outdated. `load` loads its model."""
    recipe = identity_of(manifest.identity, str(RECIPE), *checksums(WORDS_FILE.parent, [WORDS_FILE.name]).values())
    names = [_MATRIX_FILE, GRAPH_FILE] if manifest.files else [_MATRIX_FILE]
    try:
        folder.parent.mkdir(exist_ok=True)
        with FileLock(f"{folder}.lock"):  # several cache folders may link to one folder of models
            record = {"recipe": recipe, **checksums(folder, names)}
            if read_record(folder / MANIFEST_FILE) == record:
                words = load()
            else:
                on_fit()
                words = _make(folder, model_folder / GRAPH_FILE if manifest.files else None, load)
                write_record(folder / MANIFEST_FILE, record := {"recipe": recipe, **checksums(folder, names)})
            rows = np.load(folder / _MATRIX_FILE)
    except OSError as error:
        raise unwritable(folder, error.strerror or error) from error
    return TableEmbedder(WordTable(rows[0], rows[1:]), words, identity_of(recipe, record[_MATRIX_FILE]))


def _make(folder: Path, graph: Path | None, load: Callable[[], KeptTexts]) -> KeptTexts:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    if graph:
        from repomap.semantic.models.batching import batched_graph

        (folder / GRAPH_FILE).write_bytes(batched_graph(graph))
    words = load()
    table = WordTable.fitted(words)
    np.save(folder / _MATRIX_FILE, np.vstack([table.centre, table.matrix]))
    return words
