"""Ask a language server for the definition behind each call of a name that the project defines as a function."""

import itertools
import json
import re
import subprocess
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlparse

_CALL = re.compile(r"(?<!def )(?<!fn )\b([^\W\d]\w*)(?:::<[^()]*>)?\(")
_FUNCTION = re.compile(r"\b(?:def|fn) (\w+)")
# Neither a build nor the dependencies are needed.
_RUST_OPTIONS = {
    "cargo": {"buildScripts": {"enable": False}, "noDeps": True, "features": "all"},
    "procMacro": {"enable": False},
    "checkOnSave": False,
    "cachePriming": {"enable": False},
}


class _Client:
    def __init__(self, command: list[str], root: Path) -> None:
        self.process = subprocess.Popen(command, cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._ids = itertools.count(1)

    def send(self, **message: Any) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()

    def receive(self) -> dict[str, Any]:
        assert self.process.stdout
        headers = dict(line.lower().split(b":", 1) for line in iter(self.process.stdout.readline, b"\r\n"))
        message: dict[str, Any] = json.loads(self.process.stdout.read(int(headers[b"content-length"])))
        if "method" in message and "id" in message:
            self.send(id=message["id"], result=None)
        return message

    def request(self, method: str, params: Any) -> Any:
        self.send(id=(request_id := next(self._ids)), method=method, params=params)
        while "method" in (message := self.receive()) or message["id"] != request_id:
            pass
        return message.get("result")


def print_definitions(root: Path, command: list[str], extension: str, language: str) -> None:
    texts = {file: file.read_text("utf-8") for file in sorted(root.rglob(f"*.{extension}"))}
    defined = {name for text in texts.values() for name in _FUNCTION.findall(text)}
    client = _Client(command, root)
    capabilities = {"experimental": {"serverStatusNotification": True}}
    options = {"rootUri": root.as_uri(), "capabilities": capabilities, "initializationOptions": _RUST_OPTIONS}
    client.request("initialize", options | {"workspaceFolders": [{"uri": root.as_uri(), "name": root.name}]})
    client.send(method="initialized", params={})
    while language == "rust" and not client.receive().get("params", {}).get("quiescent"):
        pass
    for file, text in texts.items():
        document = {"uri": file.as_uri(), "languageId": language, "version": 1, "text": text}
        if language == "python":  # pyright knows only the files that its configuration includes
            client.send(method="textDocument/didOpen", params={"textDocument": document})
        for row, line in enumerate(text.split("\n")):
            for call in (each for each in _CALL.finditer(line) if each[1] in defined and line.isascii()):
                if line.lstrip().startswith(("//", "#")):
                    continue
                position = {
                    "textDocument": {"uri": file.as_uri()},
                    "position": {"line": row, "character": call.start()},
                }
                for found in client.request("textDocument/definition", position) or ():
                    home, start = Path(unquote(urlparse(found["uri"]).path)), found["range"]["start"]
                    inside = home.relative_to(root).as_posix() if home in texts else ""
                    spelt = texts[home].split("\n")[start["line"]][start["character"] :] if inside else ""
                    site = file.relative_to(root).as_posix(), row + 1, call[1]
                    print(json.dumps([*site, inside, start["line"] + 1, re.split(r"\W", spelt)[0]]))
    client.process.kill()
