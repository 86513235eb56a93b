"""The model compiled to 8-bit ONNX, run without torch."""

from pathlib import Path

import numpy as np

from repomap.semantic.models.embedder import Vector, clean_text, normalised
from repomap.semantic.models.manifest import GRAPH_FILE, TOKENIZER_FILE, Manifest
from repomap.semantic.scheduler import Scheduler


class CompiledEmbedder:
    """An embedder that runs each text alone, on one thread, and several texts side by side.

    So nothing is padded, no thread waits for another, a question never queues behind a batch, and a vector depends on
    its text only: in a batch, the 8-bit scale of the activations would be shared.
    """

    backend = "onnx-int8"
    shortened = 0

    def __init__(self, folder: Path, manifest: Manifest, scheduler: Scheduler) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False  # it would keep a plan for each length of text
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(
            folder / GRAPH_FILE,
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
        return normalised(self._run(self._tokens([text], as_passage)[0]))

    def embed_passages(self, texts: list[str]) -> Vector:
        tokens = self._tokens(texts, as_passage=True)
        longest_first = sorted(range(len(texts)), key=lambda row: -len(tokens[row]))  # the threads then end together
        vectors = self._scheduler.run_each(self._run, (tokens[row] for row in longest_first))
        return normalised(vectors)[np.argsort(longest_first)].astype(np.float16)

    def _tokens(self, texts: list[str], as_passage: bool) -> list[list[int]]:
        prompted = [self._prompts[as_passage] + clean_text(text) for text in texts]
        return [encoding.ids or [0] for encoding in self._tokenizer.encode_batch_fast(prompted)]

    def _run(self, tokens: list[int]) -> Vector:
        vector: Vector = self._session.run(None, {"tokens": np.array([tokens], np.int64)})[0][0]
        return vector
