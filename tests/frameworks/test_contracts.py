"""Calls through contracts reach their handlers.

In contracts.txt, each expected line is a handler's name and place, and then its clients; `?` marks one that is likely.
"""

import re
from pathlib import Path

import pytest

from repomap import RepoMap, Settings
from repomap.resolve.current import entry_points, graph_of, route_table
from repomap.resolve.edges import Confidence
from repomap.resolve.nodes import node_of
from repomap.resolve.producers import file as producer
from support import words_only, write_files


def parts(text, mark):
    _, *pieces = re.split(rf"(?m)^{mark} (.*)\n", text)
    return dict(zip(pieces[::2], pieces[1::2], strict=True))


SAMPLES = parts(Path(__file__).with_name("contracts.txt").read_text("utf-8"), "===")


def handlers_and_clients(snapshot):
    for entry in (each for each in entry_points(snapshot) if each.kind == "rpc"):
        edges = graph_of(snapshot).into([node := node_of(*entry.handler)])[node]
        clients = [
            f"{edge.path}:{at.line}{'?' * (edge.confidence == Confidence.LIKELY)}"
            for edge in edges
            for at in edge.positions()
            if edge.kind == "rpc"
        ]
        place = f"{entry.name} {entry.handler.path}:{entry.handler.symbol.name_line}"
        yield f"{place} < {' '.join(sorted(clients))}".rstrip("< ")


@pytest.mark.parametrize("name", SAMPLES)
def test_handlers_and_their_clients(open_repo, name):
    files = parts(SAMPLES[name], "---")
    expected = files.pop("expected").strip().split("\n")
    repo = open_repo(files, settings=words_only())
    assert repo._session.graph_answer(lambda snapshot: sorted(handlers_and_clients(snapshot))) == sorted(expected)


PROTO = """service Mill {
  rpc Grind(Sack) returns (Sack) {
    // get: "/old"
    option (google.api.http) = {
      post: "/v1/{name=farms/*/sacks/*}"
      additional_bindings { put: "/v1/sacks" }
    };
  }
  rpc Sift(Sack) returns (Sack);
}
"""
SERVER = """class Stones(mill_pb2_grpc.MillServicer):
    def Grind(self, sack, context):
        return turn()
def turn(): ...
"""
REMOTE = "export const millClient = createClient(Mill, transport);\nexport function retry() {\n  return 1;\n}\n"
PAGE = 'import { millClient } from "./remote";\nexport function onClick() {\n  millClient.grind({});\n'
PAGE += "  millClient.sift({});\n}\n"
MAIN = 'function start() {\n  ipcMain.on("quit", () => stop());\n}\nfunction stop() {}\n'
MILL = {
    "mill.proto": PROTO,
    "openapi.yaml": "paths:\n  /v1/sacks:\n    put:\n      operationId: Mill_Grind\n",
    "server/stones.py": SERVER,
    "server/test_stones.py": "import mill_pb2_grpc\ndef test_it():\n    mill_pb2_grpc.MillStub(None).Grind(1)\n",
    "web/remote.ts": REMOTE,
    "web/page.ts": PAGE,
    "web/page.test.ts": 'import { onClick } from "./page";\ntest("clicks", () => onClick());\n',
    "desk/main.js": MAIN,
    "desk/menu.js": 'function leave() {\n  ipcRenderer.send("quit");\n}\n',
}


def rows(trace):
    return [f"{' ' * step.depth}{step.kind} {step.symbol}" for step in trace.steps]


def test_every_answer_crosses_the_contract(open_repo):
    repo = open_repo(MILL, settings=words_only())
    assert rows(repo.trace("onClick")) == ["start onClick", " rpc Stones.Grind", "  call turn"]
    assert rows(repo.trace("turn", callers=True))[-1] == "  rpc onClick"
    assert rows(repo.trace("leave")) == ["start leave", " rpc quit", "  call stop"]
    assert [each.path for each in repo.references("Stones.Grind").references] == [
        "web/page.ts",
        "server/test_stones.py",
    ]
    assert {"server/stones.py", "web/page.ts"} < {each.path for each in repo.references("Mill.Grind").references}
    assert {each.path for each in repo.impact("turn").tests} == {"server/test_stones.py"}


def test_http_annotations_are_routes_of_the_implementation(open_repo):
    found = open_repo(MILL, settings=words_only()).entries(kind="route")
    assert [(each.name, each.handler) for each in found.entries] == [
        ("POST /v1/farms/{farms}/sacks/{name}", "Stones.Grind"),
        ("PUT /v1/sacks", "Stones.Grind"),
    ]
    assert [(each.path, each.line) for each in found.unserved] == [("web/page.ts", 4)]


def test_an_operation_in_a_constant_is_sent_where_it_is_used(open_repo):
    files = {
        "resolvers.js": "export const resolvers = { Query: { wind: () => 1 } };\n",
        "queries.js": "export const WIND = gql`{ wind }`;\n",
        "page.js": 'import { WIND } from "./queries";\nfunction Vane() { useQuery(WIND); }\n',
    }
    assert [step.kind for step in open_repo(files, settings=words_only()).trace("Vane").steps] == ["start", "rpc"]


AS_JSON = '{"paths":{"/jars/{id}":{"get":{"operationId":"jars-open_jar"},"put":{"operationId":"seal"}}}}'
AS_YAML = "paths:\n  '/jars/{id}':\n    get:\n      operationId: jars-open_jar\n    put:\n      operationId: seal\n"


@pytest.mark.parametrize(("name", "text"), [("openapi.json", AS_JSON), ("openapi.yaml", AS_YAML)])
def test_a_generated_client_leads_to_the_route_of_its_operation(open_repo, name, text):
    files = {
        name: text,
        "app.py": "from flask import Flask\napp = Flask(__name__)\n"
        "@app.get('/api/jars/<id>')\ndef show(id): ...\n@app.put('/api/jars/<id>')\ndef close(id): ...\n",
        "web/made.ts": "// Generated by a tool. Do not edit.\nexport const useSeal = () => 1;\n",
        "web/page.ts": 'import { JarsService, useSeal } from "./made";\n'
        "function Shelf() {\n  JarsService.openJar();\n  useSeal();\n}\nfunction Other() { Object.seal({}); }\n",
    }
    repo = open_repo(files, settings=words_only())
    assert rows(repo.trace("Shelf"))[1:] == [" request GET /api/jars/<id> show", " request PUT /api/jars/<id> close"]
    assert rows(repo.trace("Other")) == ["start Other"]


def test_a_generated_client_in_the_index_needs_no_openapi_file(open_repo):
    files = {
        "app.py": "from flask import Flask\napp = Flask(__name__)\n@app.put('/jars/<id>')\ndef close(id): ...\n",
        "sdk.ts": "// This file is auto-generated by a tool\nimport { client } from './client';\n"
        "export const seal = (options) => (options.client ?? client).put({ url: '/jars/{id}' });\n",
    }
    assert rows(open_repo(files, settings=words_only()).trace("seal"))[1:] == [" request PUT /jars/<id> close"]


def whole_graph(repo):
    def read(snapshot):
        edges = sorted(edge for owned in graph_of(snapshot).owned_by(list(snapshot.files)).values() for edge in owned)
        return edges, route_table(snapshot).routes, entry_points(snapshot)

    return repo._session.graph_answer(read)


def test_an_edit_resolves_only_what_it_concerns_and_leaves_a_fresh_graph(open_repo, root, tmp_path, monkeypatch):
    repo, resolved, edges_of = open_repo(MILL, settings=words_only()), [], producer.edges_of
    whole_graph(repo)
    monkeypatch.setattr(producer, "edges_of", lambda *given: resolved.append(given[-1]) or edges_of(*given))
    edits = [
        ("web/remote.ts", REMOTE.replace("return 1", "return 2"), []),
        ("desk/main.js", MAIN.replace("{\n", "{\n\n", 1), []),
        ("server/stones.py", SERVER.replace("        return", "        print()\n        return"), []),
        ("web/remote.ts", REMOTE.replace("(Mill", "(Forge"), ["web/page.ts"]),
        ("web/remote.ts", REMOTE, ["web/page.ts"]),
        ("desk/main.js", MAIN.replace("quit", "exit"), ["desk/menu.js"]),
        ("server/stones.py", SERVER.replace("Grind", "Sift"), None),
        ("server/stones.py", SERVER, None),
        ("mill.proto", PROTO.replace("Mill", "Forge"), None),
        ("mill.proto", PROTO, None),
    ]
    for turn, (path, text, others) in enumerate(edits):
        resolved.clear()
        write_files(root, {path: text.encode()})
        updated = whole_graph(repo)
        assert others is None or set(resolved) == {path, *others}
        with RepoMap(root, settings=Settings(cache_dir=tmp_path / str(turn), words_only=True)) as fresh:
            assert updated == whole_graph(fresh)
