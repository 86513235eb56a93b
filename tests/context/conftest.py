import pytest

from context.chat_servers import MockChat
from support import write_files


@pytest.fixture
def chat(isolated):
    with MockChat() as server:
        write_files(isolated, {"config.toml": f'[chat]\nurl = "{server.url}"\nmodel = "small"\ntoken = "t0ken"\n'})
        yield server
        server.shutdown()
