import textwrap

import pytest

from support import run, words_only, write_files

JOB = "jobs:\n  check:\n    steps:\n      - run: make check\n"
ANY, TAKEN = "any change starts it", "its paths take in src/cart.js"


@pytest.mark.parametrize(
    ("events", "reason"),
    [
        ("push", ANY),
        ("{push: {tags: ['v*']}}", None),
        ("{push: {tags-ignore: ['v*']}}", None),
        ("{push: {tags: ['v*'], branches: ['**']}}", ANY),
        ("{push: {branches-ignore: ['**']}}", None),
        ("{pull_request: {types: [closed, labeled]}}", None),
        ("{push: {branches: [main]}, pull_request: {paths: ['proto/**']}}", "any push to main starts it"),
        ("{push: {tags: ['v*']}, pull_request: {paths: ['proto/**']}}", None),
        ("{pull_request: {paths: ['src/**']}, push: {paths-ignore: ['src/**']}}", TAKEN),
        ("{push: {paths-ignore: ['**.js']}}", None),
        ("{push: {paths: ['src/**', '!**/cart.*']}}", None),
        ("{push: {paths: ['**.jsx?']}}", TAKEN),
        ("{push: {paths: ['sr**']}}", TAKEN),
        ("{push: {paths: ['*.js', 'src']}}", None),
    ],
)
def test_github_events_are_judged_one_by_one(open_repo, events, reason):
    files = {"src/cart.js": "export const a = 1;", ".github/workflows/a.yml": f"on: {events}\n{JOB}"}
    started = open_repo(files, settings=words_only()).impact("src/cart.js", tests=True).workflows
    assert [each.reason for each in started] == [reason] * bool(reason)


def test_gitlab_jobs_that_no_commit_starts_are_left_out(open_repo):
    pipeline = """
        .release: &release {rules: [{if: $CI_COMMIT_TAG}]}
        always: {script: x}
        tags: {script: x, only: [tags]}
        extends: {script: x, extends: .release}
        merges: {script: x, <<: *release}
        nightly: {script: x, rules: [{if: '$CI_PIPELINE_SOURCE == "schedule"'}]}
        manual: {script: x, when: manual}
        untagged: {script: x, rules: [{if: $CI_COMMIT_TAG, when: never}, {when: on_success}]}
        either: {script: x, rules: [{if: $CI_COMMIT_TAG || $CI_COMMIT_BRANCH}]}
        scripts: {script: x, rules: [{changes: ['{src,lib}/*.{js,ts}']}]}
        docs: {script: x, only: {changes: ['docs/**/*']}}
    """
    repo = open_repo({"src/cart.js": "export const a = 1;", ".gitlab-ci.yml": pipeline}, settings=words_only())
    started = repo.impact("src/cart.js", tests=True).workflows
    assert [each.name for each in started] == ["always", "untagged", "either", "scripts"]


@pytest.mark.parametrize(
    ("jobs", "warning"),
    [
        (JOB.replace("  check", "\u00a0\u00a0check"), ""),
        (JOB.replace("run: ", "run:\u00a0"), ""),
        (JOB.replace("run: ", "run:\t"), ""),
        (JOB.replace("make check", "|\n" + textwrap.indent("cat <<-END\n\ttext\nEND", " " * 10)), ""),
        (JOB.replace("    steps", "\t\tsteps"), "line 4: not valid YAML (a tab in the indentation)"),
    ],
)
def test_odd_spaces_lose_no_job(root, jobs, warning):
    write_files(root, {".github/workflows/a.yml": f"on: push\n{jobs}".encode()})
    assert " check" in run(root, "entries", "--kind", "job").stdout
    status = run(root, "status").stdout
    assert warning in status if warning else "YAML" not in status


def test_status_names_a_workflow_that_cannot_be_read(root):
    write_files(root, {".github/workflows/a.yml": "on: push\njobs: [\n"})
    run(root, "entries")
    assert "line 3: not valid YAML" in run(root, "status").stdout


def test_comments_in_package_json_lose_no_script(root):
    write_files(root, {"package.json": '{\n// note: a\n/* b\n*/ "scripts": {\n"serve": "curl http://a", // c\n}}'})
    assert "package.json:5" in run(root, "entries", "serve").stdout
