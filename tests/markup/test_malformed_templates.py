"""A template that never closes what it opens is still read in linear time."""

import time
from types import SimpleNamespace

import pytest

from repomap.frameworks.markup.controls import control_lines
from repomap.frameworks.markup.model import Exposed
from repomap.frameworks.markup.uses import template_uses
from repomap.languages.javascript.astro import with_astro_template
from repomap.languages.uses.facts import no_uses

PIECES = ['<a b="', "<a ", "</b>", "{{", "{", "@if (", "@let a=", "<!--", "@{", "@a(", "{%", "<%", "{/*", "props:{"]


class OneText:
    """A project whose files all have one text, and in which `page.html` is a component's template."""

    def __init__(self, path, text):
        self.files, self._text = {path: SimpleNamespace(role="code", language="vue" * path.endswith("vue"))}, text

    def text(self, path):
        return self._text

    def exposed(self, group, name):
        return [Exposed(group, name, "page.ts", "Page")] if name == "page.html" else []

    def derived(self, compute, *key):
        return compute(self, *key)

    def links(self, name):
        return []

    symbols = ending_with = templates = definitions_named = links


@pytest.mark.parametrize("piece", PIECES)
def test_it_is_read_quickly(piece):
    text, started = "{{ a }}" + piece * 5_000, time.process_time()
    for path in ("page.html", "a.razor", "a.blade.php", "a.erb", "a.vue"):
        list(template_uses(OneText(path, text), path, no_uses()))
    with_astro_template(text.encode())
    control_lines("a.html", text, 1)
    assert time.process_time() - started < 2
