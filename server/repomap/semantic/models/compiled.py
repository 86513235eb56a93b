"""The model compiled to 8-bit ONNX, run without torch."""

from collections import defaultdict
from functools import cached_property
from pathlib import Path

import numpy as np

from repomap.semantic.models.embedder import Vector, clean_text, identity_of, normalised
from repomap.semantic.models.manifest import GRAPH_FILE, TOKENIZER_FILE, Manifest
from repomap.semantic.scheduler import Scheduler

_BATCH_TOKENS = 256


class CompiledEmbedder:
    """An embedder that runs each text alone, on one thread, and several texts side by side.

    So nothing is padded, no thread waits for another, a question never queues behind a batch, and a vector depends on
    its text only: in a batch, the 8-bit scale of the activations would be shared.
    """

    backend = "onnx-int8"
    shortened = 0

    def __init__(
        self, folder: Path, manifest: Manifest, scheduler: Scheduler, graph_folder: Path | None = None
    ) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False  # it would keep a plan for each length of text
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(
            (graph_folder or folder) / GRAPH_FILE,
            options,
            ["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion"],  # the fused operator is slower than its parts
        )
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
        self._prompts = manifest.query_prompt, manifest.passage_prompt
        self._scheduler = scheduler
        self.identity = manifest.identity
        self.batch_size = 64 * scheduler.threads

    def embed_now(self, text: str, as_passage: bool) -> Vector:
        return normalised(self._run(self._tokens([text], as_passage))[0])

    def embed_passages(self, texts: list[str], *, keep: bool = True) -> Vector:
        tokens = self._tokens(texts, as_passage=True)
        by_length = defaultdict(list)
        for row, each in enumerate(tokens):
            by_length[len(each)].append(row)
        batches = []
        for length, rows in sorted(by_length.items(), reverse=True):  # longest first, so the threads end together
            size = self._texts_per_run(length)
            batches += [rows[start : start + size] for start in range(0, len(rows), size)]
        vectors = self._scheduler.run_each(self._run, ([tokens[row] for row in batch] for batch in batches))
        return normalised(np.concatenate(vectors))[np.argsort(np.concatenate(batches))].astype(np.float16)

    def _texts_per_run(self, length: int) -> int:
        return 1

    def _tokens(self, texts: list[str], as_passage: bool) -> list[list[int]]:
        prompted = [self._prompts[as_passage] + clean_text(text) for text in texts]
        return [encoding.ids or [0] for encoding in self._tokenizer.encode_batch_fast(prompted)]

    def _run(self, texts: list[list[int]]) -> Vector:
        vectors: Vector = self._session.run(None, {"tokens": np.array(texts, np.int64)})[0]
        return vectors


class BatchedEmbedder(CompiledEmbedder):
    """The same model on the graph that batching.py writes, which runs texts of one length together."""

    def __init__(self, folder: Path, manifest: Manifest, scheduler: Scheduler, graph_folder: Path) -> None:
        super().__init__(folder, manifest, scheduler, graph_folder)
        self.identity = identity_of(manifest.identity, "batched")

    def _texts_per_run(self, length: int) -> int:
        return max(1, _BATCH_TOKENS // length) if self._takes_batches else 1

    @cached_property
    def _takes_batches(self) -> bool:
        """Whether a batch gives exactly the vectors of its texts alone. An export may have fixed the batch's size."""
        tokens = self._tokens(["retry the request"], as_passage=True)[0]
        texts = [tokens, tokens[::-1], sorted(tokens)]
        try:
            return np.array_equal(self._run(texts), np.concatenate([self._run([text]) for text in texts]))
        except Exception:  # ONNX Runtime's errors share no narrower class
            return False
