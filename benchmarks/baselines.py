#!/usr/bin/env python3
"""Serve a baseline behind `repomap/where`, so that quality.py measures it the same way. See docs/benchmarks.md."""

import os
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from huggingface_hub import hf_hub_download
from lsprotocol import types
from pygls.lsp.server import LanguageServer
from tokenizers import Tokenizer

Search = Callable[[str, int], list[tuple[str, int, int]]]
SOURCE = re.compile(r"\.(py|[jt]sx?|go|rs|java|kt|c|h|[ch]pp|cs|rb|php|swift|lua|scala|ex)$")
MINILM = "Xenova/all-MiniLM-L6-v2"
PLACEHOLDER = Path.home() / ".cache" / "repomap-bench" / "placeholder-model"


def minilm_tokenizer() -> Tokenizer:
    tokenizer = Tokenizer.from_file(hf_hub_download(MINILM, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(256)
    return tokenizer


def windows(root: Path) -> Search:
    """Build the common recipe: 60-line windows, MiniLM in 8 bits, cosine, a bonus for an exact identifier."""
    import onnxruntime

    session = onnxruntime.InferenceSession(hf_hub_download(MINILM, "onnx/model_quantized.onnx"))
    tokenizer = minilm_tokenizer()

    def embed(text: str) -> np.ndarray:
        ids = np.array([tokenizer.encode(text).ids])
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        pooled = session.run(None, feed)[0][0].mean(axis=0)
        return pooled / np.linalg.norm(pooled)

    spans, texts = [], []
    for path in sorted(p for p in root.rglob("*") if p.is_file() and SOURCE.search(p.name)):
        lines = path.read_text(encoding="utf-8", errors="replace").split("\n")
        for start in range(0, max(1, len(lines) - 10), 50):
            spans.append((path.relative_to(root).as_posix(), start + 1, min(start + 60, len(lines))))
            texts.append("\n".join([spans[-1][0], *lines[start : start + 60]]))
    vectors = np.array([embed(text) for text in texts])

    def search(query: str, limit: int) -> list[tuple[str, int, int]]:
        identifiers = [word for word in re.findall(r"\w{4,}", query) if "_" in word or not word.islower()]
        bonus = np.array([any(word in text for word in identifiers) for text in texts])
        return [spans[i] for i in np.argsort(-(vectors @ embed(query) + 0.15 * bonus))[:limit]]

    return search


def placeholder_model() -> str:
    """Random vectors as wide as semble's own model: they cost the same time and are given no weight."""
    if not PLACEHOLDER.exists():
        from model2vec import StaticModel

        tokenizer = minilm_tokenizer()
        vectors = np.random.default_rng(0).standard_normal((tokenizer.get_vocab_size(), 256), dtype="float32")
        StaticModel(vectors, tokenizer, normalize=True).save_pretrained(PLACEHOLDER)
    return str(PLACEHOLDER)


def semble(root: Path) -> Search:
    """semble with its word ranker alone, or whole where SEMBLE_MODEL_NAME names its model."""
    os.environ["SEMBLE_CACHE_LOCATION"] = os.environ["REPOMAP_CACHE_DIR"]
    os.environ.setdefault("SEMBLE_INDEX_WORKERS", "4")  # as its own command line does
    from semble import SembleIndex
    from semble.cache import save_index_to_cache

    model = os.environ.get("SEMBLE_MODEL_NAME")
    index = SembleIndex.from_path(root, model_path=model or placeholder_model())
    save_index_to_cache(index, str(root))

    def search(query: str, limit: int) -> list[tuple[str, int, int]]:
        chunks = [result.chunk for result in index.search(query, top_k=limit, alpha=None if model else 0.0)]
        return [(chunk.file_path, chunk.start_line, chunk.end_line) for chunk in chunks]

    return search


BASELINES: dict[str, Callable[[Path], Search]] = {"windows": windows, "semble": semble}


def serve(search: Search) -> None:
    server = LanguageServer("baseline", "0", text_document_sync_kind=types.TextDocumentSyncKind.None_)

    @server.feature("repomap/status")
    def status(params: Any) -> dict[str, str]:
        return {"state": "ready"}

    @server.feature("repomap/where")
    def where(params: Any) -> dict[str, Any]:
        hits = [{"path": p, "startLine": s, "endLine": e} for p, s, e in search(params.query, params.limit)]
        return {"found": bool(hits), "hits": hits}

    server.start_io()


if __name__ == "__main__":
    if len(sys.argv) != 2 or sys.argv[1] not in BASELINES:
        sys.exit(f"usage: baselines.py {'|'.join(BASELINES)}")
    serve(BASELINES[sys.argv[1]](Path.cwd()))
