"""A loopback model hub. Like the real one, it redirects to storage and gives the hash on the way."""

import hashlib
import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

QWEN = "Qwen/Qwen3-4B-GGUF/Qwen3-4B-Q4_K_M.gguf"
SMOL = "HuggingFaceTB/SmolLM2-1.7B-Instruct-GGUF/smollm2-1.7b-instruct-q4_k_m.gguf"
WEIGHTS = b"GGUF" + bytes(range(256)) * 16_000
"""Downloads like a model, and will not load."""


class Hub:
    def __init__(self):
        self.files, self.ranges = {}, []
        self.half_way = None
        """What happens in the middle of a download: "drop", "damage", or an event to wait for."""
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.hub = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_HEAD(self):
        self.do_GET()

    def do_GET(self):
        files = self.server.hub.files
        name = self.path.removeprefix("/storage").replace("/resolve/main", "")[1:]
        if self.path.startswith("/api/models/"):
            repo = self.path.removeprefix("/api/models/").removesuffix("tree/main")
            self._head(200)
            self.wfile.write(json.dumps([{"path": f.removeprefix(repo)} for f in files if f.startswith(repo)]).encode())
        elif name not in files:
            self._head(403)
        elif self.path.startswith("/storage"):
            with suppress(ConnectionError):
                self._serve(files[name])
        else:
            tag = f'"{hashlib.sha256(files[name]).hexdigest()}"'
            self._head(302, location=f"/storage/{name}", x_linked_etag=tag, x_linked_size=len(files[name]))

    def _serve(self, content):
        hub, start = self.server.hub, int(self.headers.get("range", "bytes=0-")[6:-1])
        self._head(206 if start else 200, content_length=len(content) - start, etag='"storage"')
        if self.command == "GET":
            hub.ranges.append(start)
            middle, fault = (start + len(content)) // 2, hub.half_way
            self.wfile.write(content[start:middle])
            if isinstance(fault, threading.Event):
                fault.wait(30)
            if fault != "drop":
                self.wfile.write(bytes(len(content) - middle) if fault == "damage" else content[middle:])

    def _head(self, status, **headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()


def serve_unloadable_embedding_model(hub, repo):
    """Files that download and convert like the real ones. They have no layers, so the result will not load."""
    config = dict.fromkeys(
        "max_position_embeddings hidden_size num_hidden_layers intermediate_size num_attention_heads bos_token_id "  # noqa: SIM905
        "eos_token_id global_rope_theta local_rope_theta local_attention global_attn_every_n_layers norm_eps".split(),
        32,
    )
    size = 32 * 32_000 * 4
    tensors = {"embeddings.tok_embeddings.weight": {"dtype": "F32", "shape": [32_000, 32], "data_offsets": [0, size]}}
    header = json.dumps(tensors).encode().ljust(256)
    described = {
        "config": {**config, "model_type": "modernbert", "hidden_activation": "silu"},
        "tokenizer": {"added_tokens": [], "model": {"vocab": {"a": 0}, "merges": ["a a"]}},
        "tokenizer_config": {},
    }
    hub.files[f"{repo}/model.safetensors"] = len(header).to_bytes(8, "little") + header + bytes(size)
    hub.files |= {f"{repo}/{name}.json": json.dumps(content).encode() for name, content in described.items()}
