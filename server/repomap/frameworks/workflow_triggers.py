"""Which changes start a GitHub workflow or a GitLab job."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import yaml

from repomap.frameworks.documents import pairs_of, value_at, words_in
from repomap.frameworks.model import Project
from repomap.frameworks.workflows import tool_document, workflow_entries
from repomap.languages.manifests import GITHUB_WORKFLOW, GITLAB_PIPELINE
from repomap.languages.workspace import folder_of

_EVENTS = {"push": "push", "pull_request": "pull request", "pull_request_target": "pull request"}
_WITHOUT_A_CHANGE = frozenset({"tags", "schedules", "triggers", "web", "api", "pipelines", "chat"})
_NEEDS_TAG_OR_OTHER_SOURCE = re.compile(
    r"""\$CI_COMMIT_TAG\b(?!\s*(?:==\s*(?:null|""|'')|!~|!=\s*["'][^"']))"""
    r"""|\$CI_PIPELINE_SOURCE\s*==\s*["'](?!push|merge_request_event|external_pull)"""
)
_MOST_TEMPLATES = 50


class Trigger(NamedTuple):
    """One way in which a change starts a workflow."""

    globs: tuple[str, ...] = ()  # of the changed files, "!" excluding; empty for any change
    event: str = "change"  # such as "push to main"


class TriggeredWorkflow(NamedTuple):
    name: str
    path: str
    line: int
    top: str  # the folder of its checkout, from which the globs start
    triggers: list[Trigger]


def triggered_workflows(project: Project) -> Iterator[TriggeredWorkflow]:
    for path in sorted(filter(re.compile(f"(?:^|/)(?:{GITHUB_WORKFLOW}|{GITLAB_PIPELINE})$").search, project.files)):
        document, is_github = tool_document(project.text(path)), ".github/" in path
        for entry in workflow_entries(project, path):
            if entry.kind == ("workflow" if is_github else "job"):
                triggers = _github(value_at(document, "on")) if is_github else _gitlab(document, entry.name)
                top = folder_of(path.partition(".github/")[0])
                yield TriggeredWorkflow(entry.name, path, entry.handler.symbol.name_line, top, list(triggers))


def _github(events: yaml.Node | None) -> Iterator[Trigger]:
    named = {*words_in(events), *(key.value for key, _ in pairs_of(events))}
    for event in (each for each in _EVENTS if each in named):
        filters = {key.value: words_in(value) for key, value in pairs_of(value_at(events, event))}
        is_for_tags = filters.keys() & {"tags", "tags-ignore"} and not filters.keys() & {"branches", "branches-ignore"}
        follows_commits = {"opened", "synchronize"} & set(filters.get("types", ["opened"]))
        branches = [each for each in filters.get("branches", ["**"]) if not each.startswith("!")]
        if follows_commits and branches and not is_for_tags and "**" not in filters.get("branches-ignore", ()):
            ignored = [f"!{each}" for each in filters.get("paths-ignore", ())]
            globs = filters.get("paths") or (["**", *ignored] if ignored else [])
            label = "change" if {"*", "**"} & set(branches) else f"{_EVENTS[event]} to {' or '.join(branches)}"
            yield Trigger(tuple(map(_as_common_glob, globs)), label)


def _as_common_glob(glob: str) -> str:
    """GitHub reads `**.js` across folders, and `?` and `+` as a regular expression does."""
    glob = re.sub(r"[()]", r"\\\g<0>", re.sub(r"\*\*(?=[^/*])", "**/*", glob))
    return re.sub(r"(\[[^\]]*\]|[^*/\\])([?+])", r"\2(\1)", re.sub(r"(?<=[^/*!])\*\*$", "{*,*/**}", glob))


def _gitlab(document: yaml.Node | None, job: str) -> Iterator[Trigger]:
    only, rules = _inherited(document, job, "only"), _inherited(document, job, "rules")
    refs, pipeline_rules = words_in(only, "refs"), value_at(document, "workflow", "rules")
    if (refs and _WITHOUT_A_CHANGE.issuperset(refs)) or (pipeline_rules and not list(_open_rules(pipeline_rules))):
        return
    if rules or words_in(_inherited(document, job, "when")) != ("manual",):
        for rule in _open_rules(rules) if rules else [only]:
            yield Trigger(words_in(value_at(rule, "changes"), "paths"))


def _open_rules(rules: yaml.Node) -> Iterator[yaml.Node | None]:
    """Yield the rules that a pushed commit can meet, and that then start the job."""
    for rule in rules.value if isinstance(rules, yaml.SequenceNode) else ():
        alternatives = "".join(words_in(value_at(rule, "if"))).split("||")
        is_held_back = {"never", "manual"} & set(words_in(value_at(rule, "when")))
        if not is_held_back and not all(map(_NEEDS_TAG_OR_OTHER_SOURCE.search, alternatives)):
            yield rule


def _inherited(document: yaml.Node | None, job: str, key: str) -> yaml.Node | None:
    """Return a job's value, or that of a template which it extends or merges."""
    ahead = [value_at(document, job)]
    for _ in range(_MOST_TEMPLATES):
        holder = ahead.pop() if ahead else None
        if found := value_at(holder, key):
            return found
        ahead += [*(value_at(document, name) for name in words_in(value_at(holder, "extends"))), value_at(holder, "<<")]
        ahead = list(filter(None, ahead))
    return None
