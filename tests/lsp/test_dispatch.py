import gc
import io
import json
from concurrent.futures import Future

from pygls.lsp.server import LanguageServer

from repomap.lsp.dispatch import Dispatcher


def test_a_notification_leaves_nothing_behind():
    server, seen = LanguageServer("test", "1"), []
    server.feature("$/setTrace")(lambda params: seen.append(params.value))
    dispatcher = Dispatcher(server.protocol, {}, io.BytesIO())
    dispatcher.is_initialized = True

    def futures_after(count):
        for _ in range(count):
            dispatcher.receive(json.dumps({"method": "$/setTrace", "params": {"value": "off"}}).encode())
        gc.collect()
        return sum(type(each) is Future for each in gc.get_objects())

    before = futures_after(1)
    assert futures_after(50) < before + 25  # other threads may make a few
    assert len(seen) == 51
