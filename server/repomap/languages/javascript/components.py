"""The code in a Vue, Svelte or Astro component, or in a page. Everything else is blanked, and no byte moves."""

import re

from repomap.languages.source import blank

SCRIPT = re.compile(
    rb"""<!--.*?(?:-->|\Z)|<style\b.*?(?:</style|\Z)"""
    rb"""|<script\b(?:"[^"]{0,500}"|'[^']{0,500}'|[^<>"']){0,500}+>(.*?)(?:</script|\Z)""",
    re.DOTALL | re.IGNORECASE,
)
FRONT_MATTER = re.compile(rb"\s*+---(.*?)(?:^---|\Z)", re.DOTALL | re.MULTILINE)
_COMPONENT_TAG = re.compile(rb"<([A-Z][\w.]*+)(?=[\s/>])")
_VUE_EXPRESSION = re.compile(rb"""\s(?:[:@]|v-(?!slot))[\w.:-]*+="([^"]++)"|\{\{((?:[^{}]|\{[^{}]*+\})++)\}\}""")
_SVELTE_EXPRESSION = re.compile(
    rb"\{(?:[#:@](?:else if|if|each|await|key|html|render|const|attach) )?+(?![#:/@])"
    rb"((?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})++)\}"
)
_SVELTE_DIRECTIVE = re.compile(rb"\s(?:use|transition|in|out|animate):(\w++)")
_SVELTE_BINDING = re.compile(rb"(?:\{#each [^{}]{1,200}?( as [^\n]*)|\{#await [^{}]{1,200}?( then [^\n]*))\}\Z")


def scripts_only(data: bytes) -> bytes:
    masked = bytearray(blank(data))
    for script in SCRIPT.finditer(data):
        if script[1]:
            masked[script.start(1) : script.end(1)] = script[1]
    return bytes(masked)


def with_front_matter(data: bytes) -> bytes:
    """Return the code between an Astro component's `---` lines, and the scripts below it."""
    found = FRONT_MATTER.match(data)
    if found is None:
        return scripts_only(data)
    start, end = found.span(1)
    return blank(data[:start]) + found[1] + scripts_only(data[end:])


def with_vue_template(data: bytes) -> bytes:
    """Return the scripts, and each expression of the template as a statement."""
    masked, template = _split(data)
    for found in _VUE_EXPRESSION.finditer(template):
        start, end = found.span(found.lastindex or 0)
        masked[start - 2 : end + 1] = b";[" + template[start:end].replace(b";", b",").replace(b" of ", b" in ") + b"]"
    return bytes(masked)


def with_svelte_template(data: bytes) -> bytes:
    """Return the scripts, and each expression of the template in brackets, which makes it an element of a list."""
    masked, template = _split(data)
    for found in _SVELTE_DIRECTIVE.finditer(template):
        masked[found.start(1) - 1 : found.end(1)] = b";" + found[1]
    for found in _SVELTE_EXPRESSION.finditer(template):
        start, end = found.span(1)
        if binding := _SVELTE_BINDING.match(found[0]):
            end = found.start() + binding.start(binding.lastindex or 0)
        masked[found.start() : found.end()] = blank(found[0])
        masked[start - 1 : end + 1] = b"[" + template[start:end] + b"]"
        if masked[start - 2 : start - 1] == b" ":
            masked[start - 2] = ord(";")
    return bytes(masked)


def _split(data: bytes) -> tuple[bytearray, bytes]:
    """Return the scripts with the names of the components that the template shows, and the template alone."""
    masked, template = bytearray(scripts_only(data)), SCRIPT.sub(lambda block: blank(block[0]), data)
    for script in SCRIPT.finditer(data):
        if script[1] and script.end() > script.end(1):
            masked[script.end(1)] = ord(";")
    for tag in _COMPONENT_TAG.finditer(template):
        masked[tag.start() : tag.end()] = b";" + tag[1]
    return masked, template
