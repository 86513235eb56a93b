"""A chat endpoint on loopback that always gives one answer, so that a test knows what is cited."""

import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer


@contextlib.contextmanager
def chat_settings(settings_file, answer):
    """Yields an event. While it is clear, an explanation stops short of its end."""
    may_end = threading.Event()
    may_end.set()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            prompt = self.rfile.read(int(self.headers["Content-Length"]))
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            self.send_text(f"{answer} ")
            if b"<excerpt>" in prompt:
                may_end.wait()
                self.send_text("That is all.")
            self.wfile.write(b"data: [DONE]\n\n")

        def send_text(self, text):
            self.wfile.write(f"data: {json.dumps({'choices': [{'delta': {'content': text}}]})}\n\n".encode())

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        settings_file.write_text(f'[chat]\nurl = "http://127.0.0.1:{server.server_port}/v1"\nmodel = "any"\n')
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield may_end
        finally:
            may_end.set()
            server.shutdown()
