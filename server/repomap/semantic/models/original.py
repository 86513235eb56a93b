"""The model as sentence-transformers runs it: the reference, the GPU path and the fallback."""

import threading
from pathlib import Path
from typing import Any

import numpy as np

from repomap.semantic.models.embedder import MAX_TOKENS, ModelError, Vector, clean_text, normalised
from repomap.semantic.models.manifest import Manifest
from repomap.semantic.scheduler import Scheduler


def load_original(source: Path, threads: int) -> Any:
    """Load the model with sentence-transformers, on the GPU if there is one."""
    import torch
    from sentence_transformers import SentenceTransformer

    torch.set_num_threads(threads)
    try:
        model = SentenceTransformer(
            str(source),
            device="cuda" if torch.cuda.is_available() else "cpu",
            local_files_only=True,
            trust_remote_code=False,
            model_kwargs={"dtype": torch.float32},
        )
    except Exception as error:
        cause = " ".join(str(error).split())[:300]
        raise ModelError(
            f"Cannot load the model in {source} ({cause}). Delete it if it is damaged, or choose another `model`."
        ) from error
    if MAX_TOKENS < (model.max_seq_length or 0) < float("inf"):
        model.max_seq_length = MAX_TOKENS
    return model.eval()


def prompts_of(model: Any) -> tuple[str, str]:
    """Return the model's prefixes for a question and for a passage."""
    default = model.prompts.get(model.default_prompt_name) or ""
    passage = next(filter(None, map(model.prompts.get, ("document", "passage", "corpus"))), default)
    return model.prompts.get("query") or default, passage


def encode(model: Any, texts: list[str], as_passage: bool) -> Vector:
    method = model.encode_document if as_passage else model.encode_query
    prompt = prompts_of(model)[as_passage]
    return normalised(
        method([clean_text(text) for text in texts], prompt=prompt, batch_size=64, show_progress_bar=False)
    )


class OriginalEmbedder:
    shortened = 0

    def __init__(self, manifest: Manifest, scheduler: Scheduler) -> None:
        self._model = load_original(Path(manifest.source), scheduler.threads)
        self._scheduler = scheduler
        self._lock = threading.Lock()  # its tokenizer serves one thread at a time
        on_gpu = self._model.device.type == "cuda"
        self.identity = manifest.identity
        self.backend = "cuda" if on_gpu else "torch-cpu"
        self.batch_size = 256 if on_gpu else 8  # a question waits for one batch

    def embed_now(self, text: str, as_passage: bool) -> Vector:
        vector: Vector = self._encode([text], as_passage)[0]
        return vector

    def embed_passages(self, texts: list[str], *, keep: bool = True) -> Vector:
        batches = (texts[start : start + self.batch_size] for start in range(0, len(texts), self.batch_size))
        rows = [self._scheduler.run_each(lambda batch: self._encode(batch, True), [batch])[0] for batch in batches]
        return np.concatenate(rows).astype(np.float16)

    def _encode(self, texts: list[str], as_passage: bool) -> Vector:
        with self._lock:
            return encode(self._model, texts, as_passage)
