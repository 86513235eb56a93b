import gc
import io
import json
from concurrent.futures import Future

from pygls.lsp.server import LanguageServer

from repomap.lsp.dispatch import Dispatcher


def test_a_keystroke_leaves_nothing_behind():
    server, seen = LanguageServer("test", "1"), []
    dispatcher = Dispatcher(server.protocol, {}, io.BytesIO())
    dispatcher.is_initialized = True
    dispatcher.document_handlers["textDocument/didChange"] = lambda params: seen.append(params.content_changes[0].text)
    edit = {"textDocument": {"uri": "file:///a.py", "version": 1}, "contentChanges": [{"text": "a"}]}

    def futures_after(count):
        for _ in range(count):
            dispatcher.receive(json.dumps({"method": "textDocument/didChange", "params": edit}).encode())
        gc.collect()
        return sum(type(each) is Future for each in gc.get_objects())

    before = futures_after(1)
    assert futures_after(50) < before + 25  # other threads may make a few
    assert seen == ["a"] * 51
