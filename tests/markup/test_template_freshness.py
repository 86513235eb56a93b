"""Templates stay fresh, and an edit inside a function does not resolve them again."""

import random

from markup.test_template_uses import CORE, component
from repomap.resolve.producers import file as producer
from resolve.test_freshness import fresh_graph, whole_graph
from support import words_only, write_files

VERSIONS = {
    "page.ts": [
        CORE + component("Page", 'templateUrl: "./page.html"', "go() {}"),
        CORE + component("Page", 'templateUrl: "./page.html"', "stop() {}"),
        CORE + component("Page", 'template: "<app-chip />"', "go() {}"),
    ],
    "page.html": ['<app-chip [text]="go()" />', "{{ stop() }}", None],
    "chip.ts": [
        CORE + component("Chip", 'selector: "app-chip"', "@Input() text;\nshow() {}"),
        CORE + component("Chip", 'selector: "app-chip"', "text;"),
        CORE + component("Chip", 'selector: "app-tag"'),
        None,
    ],
    "web/nuxt.config.ts": ["export default {}", "export default { components: false, srcDir: 'src' }", None],
    "web/utils/a.ts": ["export function slug() {}", "function slug() {}", None],
    "web/components/Row.vue": ["<template />", None],
    "web/app.vue": ["<template><Row>{{ slug() }}</Row></template>"],
    "templatetags/money.py": ["@register.filter\ndef euro(a): ...\n", "@register.filter('cent')\ndef f(a): ...\n"],
    "templates/a.html": ["{{ a|euro|cent }}"],
    "jest.config.js": ["module.exports = { setupFiles: ['./chip'] }", "module.exports = {}", None],
    "a.test.js": ["jest.mock('./page')\ntest('a', () => {})"],
    "__mocks__/page.js": ["exports.a = 1", None],
}
FIRST = {path: texts[0] for path, texts in VERSIONS.items()}


def test_after_any_saves_the_graph_is_that_of_a_fresh_index(open_repo, root, tmp_path):
    repo = open_repo(FIRST, settings=words_only())
    edits = [(path, text) for path, texts in VERSIONS.items() for text in texts[1:]]
    random.Random(1).shuffle(edits)
    for turn, (path, text) in enumerate(edits):
        whole_graph(repo)
        (root / path).unlink() if text is None else write_files(root, {path: text})
        assert whole_graph(repo) == fresh_graph(root, tmp_path / str(turn))
        write_files(root, {path: FIRST[path]})
    assert whole_graph(repo) == fresh_graph(root, tmp_path / "last")


def test_an_edit_inside_a_function_resolves_no_template(open_repo, root, monkeypatch):
    repo = open_repo(FIRST, settings=words_only())
    whole_graph(repo)
    resolved, edges_of = [], producer.edges_of
    monkeypatch.setattr(producer, "edges_of", lambda *given: resolved.append(given[-1]) or edges_of(*given))
    edited = {
        path: FIRST[path].replace("() {}", "() {\n  log();\n}") for path in ("chip.ts", "page.ts", "web/utils/a.ts")
    }
    edited["templatetags/money.py"] = FIRST["templatetags/money.py"].replace("...", "\n    log()")
    write_files(root, edited)
    whole_graph(repo)
    assert resolved == sorted(edited)
