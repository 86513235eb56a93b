"""Turn a sentence-transformers model into 8-bit ONNX, and check the result against the original."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer

from repomap.semantic.models.compiled import CompiledEmbedder
from repomap.semantic.models.embedder import MAX_TOKENS
from repomap.semantic.models.export import export
from repomap.semantic.models.manifest import GRAPH_FILE, TOKENIZER_FILE, Manifest
from repomap.semantic.models.original import encode, prompts_of
from repomap.semantic.records import checksums
from repomap.semantic.scheduler import Scheduler

_MIN_PARITY = 0.97

_QUESTIONS = ["where are retries limited", "How is the user's Session expired?", "parse_config", "größe der Datei"]
_PASSAGES = [
    "def backoff(attempt):\n    return min(MAX_DELAY, BASE * 2 ** attempt)",
    "## Install\nRun the installer, then restart your editor. The settings file is created on first use.",
    "func (r *Router) Handle(method, path string, h Handler) {\n\tr.trees[method].insert(path, h)\n}",
    "\n".join(f"if (items[{n}].size > limit) {{ throw new RangeError('item {n} is too large'); }}" for n in range(20)),
]


def compile_model(model: Any, manifest: Manifest, folder: Path) -> Manifest:
    """Write the graph and tokenizer to `folder`. Raises if the model cannot be compiled faithfully."""
    expected = [encode(model, _QUESTIONS, as_passage=False), encode(model, _PASSAGES, as_passage=True)]
    tokenizer = Tokenizer.from_str(model.tokenizer.backend_tokenizer.to_str())
    tokenizer.no_padding()
    tokenizer.enable_truncation(min(MAX_TOKENS, model.max_seq_length))
    (folder / TOKENIZER_FILE).write_text(tokenizer.to_str(), encoding="utf-8")
    export(model, [tokenizer.encode(text).ids for text in _PASSAGES], folder / GRAPH_FILE)
    query_prompt, passage_prompt = prompts_of(model)
    files = checksums(folder, (GRAPH_FILE, TOKENIZER_FILE))
    manifest = replace(manifest, files=files, query_prompt=query_prompt, passage_prompt=passage_prompt)

    compiled = CompiledEmbedder(folder, manifest, Scheduler(1))
    parity = min(
        float(compiled.embed_now(text, as_passage) @ vector)
        for as_passage, texts in ((False, _QUESTIONS), (True, _PASSAGES))
        for text, vector in zip(texts, expected[as_passage], strict=True)
    )
    if parity < _MIN_PARITY:
        raise ValueError(f"its vectors had a cosine of only {parity:.2f} to the original's")
    return replace(manifest, parity=parity)
