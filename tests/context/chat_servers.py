"""Two chat servers on loopback: llama.cpp with a small instruction model, and a mock that fails as it is told."""

import contextlib
import json
import socket
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx

from support import eventually

SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def event(text="", finish=None):
    return f"data: {json.dumps({'choices': [{'delta': {'content': text}, 'finish_reason': finish}]})}\n\n"


def reply(*pieces):
    return [*map(event, pieces), event(finish="stop"), "data: [DONE]\n\n"]


class MockChat(ThreadingHTTPServer):
    """Sends the strings of `script`, and calls whatever else is in it."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.script, self.status, self.requests = [], 200, []
        self.unsupported = set()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append({"path": self.path, "authorization": self.headers["Authorization"], **body})
        if refused := self.server.unsupported & body.keys():
            self.send_error(400, f"Unsupported parameter: {refused.pop()}")
            return
        self.send_response(self.server.status)
        self.end_headers()
        with contextlib.suppress(OSError):
            for step in self.server.script:
                self.wfile.write(step.encode()) if isinstance(step, str) else step()

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def llama_server(model_file, *options):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = ["llama-server", "-m", model_file, "--host", "127.0.0.1", "--port", str(port), "-c", "4096", "-t", "1"]
    log = Path(model_file).with_suffix(f".{port}.log")
    with log.open("wb") as output, subprocess.Popen([*command, *options], stdout=output, stderr=output) as server:

        def is_up():
            assert server.poll() is None, log.read_text(errors="replace")[-2000:]
            with contextlib.suppress(httpx.TransportError):
                return httpx.get(f"http://127.0.0.1:{port}/health", trust_env=False).is_success

        try:
            eventually(is_up)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def convert_to_gguf(name, file):
    """Write a Llama-style model from the hub in llama.cpp's format, with 8-bit weights."""
    import gguf
    from huggingface_hub import hf_hub_download

    for part in ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"):
        folder = Path(hf_hub_download(name, part)).parent
    config = json.loads((folder / "config.json").read_bytes())
    writer = gguf.GGUFWriter(draft := file.with_suffix(".draft"), "llama")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])

    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    tokens = sorted(tokenizer["model"]["vocab"], key=tokenizer["model"]["vocab"].get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for key, weights in _tensors(folder / "model.safetensors"):
        heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}.get(
            key.split(".")[-2]
        )
        if heads:  # llama.cpp pairs the rotary dimensions differently
            weights = weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
        kind = gguf.GGMLQuantizationType.Q8_0 if weights.ndim == 2 else gguf.GGMLQuantizationType.F32
        writer.add_tensor(names.get_name(key, try_suffixes=[".weight"]), gguf.quantize(weights, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    draft.replace(file)


def _tensors(file):
    import numpy as np
    from safetensors import deserialize

    for key, tensor in deserialize(file.read_bytes()):
        assert tensor["dtype"] == "BF16"
        widened = np.frombuffer(tensor["data"], np.uint16).astype(np.uint32) << 16
        yield key, widened.view(np.float32).reshape(tensor["shape"])
