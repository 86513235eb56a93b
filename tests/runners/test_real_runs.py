"""Printed scripts, run with the real runners.

Each MARK in a project becomes code that notes that it ran, and fails if all the others have. So one run shows that
every test is reached, that no command fails for another reason, and that a failing test fails the script.
"""

import itertools
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from support import PATIENCE_SECONDS, words_only

pytestmark = pytest.mark.programs

HERE = Path(__file__).parent
TOOLS = HERE.parents[1] / ".tools/bin"
MARKS = {
    ".py": "import os; os.makedirs({note}, exist_ok=True); assert len(os.listdir({notes})) < {total}",
    ".js": 'const fs = process.getBuiltinModule("fs"); fs.mkdirSync({note}, {{recursive: true}});'
    " if (fs.readdirSync({notes}).length == {total}) throw new Error()",
    ".go": "os.Mkdir({note}, 0o700); if all, _ := os.ReadDir({notes}); len(all) == {total} {{ t.Fail() }}",
    ".rs": "std::fs::create_dir_all({note}).unwrap(); assert!(std::fs::read_dir({notes}).unwrap().count() < {total});",
}

PLAIN = "def test_it():\n    MARK\n"
UNITTEST = "import unittest\nclass Checks(unittest.TestCase):\n    def test_it(self):\n        MARK\n"
DJANGO = UNITTEST.replace("import unittest", "from django import test").replace("unittest.", "test.Simple")
MANAGE = """import os
from django.core.management import execute_from_command_line
os.environ.setdefault("DJANGO_SETTINGS_MODULE", "settings")
execute_from_command_line()
"""
SITE = {"src/manage.py": MANAGE, "src/settings.py": "SECRET_KEY = 'x'", "src/cart/__init__.py": ""}

GLOBAL = 'test("it", () => { MARK });'
VITEST = f'import {{ test }} from "vitest";\n{GLOBAL}'
PLAYWRIGHT = f'import {{ test }} from "@playwright/test";\n{GLOBAL}'
NODE = f'const test = require("node:test");\n{GLOBAL}'
MOCHA = 'it("works", () => { MARK });'
ODD_FOLDERS = ("app/[id]", "app/(shop)", "-dash", "it's $a {b,c}+")

GO = 'package a\n\nimport ("os"; "testing")\n\nfunc Test{}(t *testing.T) {{ MARK }}\n'
GO_MODULE = "module example.com/a\n\ngo 1.19\n"
RUST = "#[test]\nfn works() { MARK }\n"
CRATE = '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n'


def package(*dependencies, **fields):
    return json.dumps({"devDependencies": dict.fromkeys(dependencies, "*"), **fields})


def in_odd_folders(name, text):
    return {f"{folder}/{name}": text for folder in ODD_FOLDERS}


PROJECTS = {
    "pytest above manage.py": {
        **SITE,
        "pyproject.toml": '[tool.pytest.ini_options]\npythonpath = ["src"]',
        "src/cart/test_prices.py": PLAIN,
    },
    "pytest with odd paths": {
        "setup.cfg": "[tool:pytest]\naddopts = --import-mode=importlib",
        **in_odd_folders("test_a.py", PLAIN),
        "tests/test_[b].py": PLAIN,
        "@c/test_c.py": PLAIN,
    },
    "pytest with a marker that is off by default": {
        "pytest.ini": "[pytest]\naddopts = -m 'not slow' --ignore=tests/far\nmarkers = slow",
        "tests/test_a.py": f"{PLAIN}import pytest\n@pytest.mark.slow\ndef test_b():\n    MARK\n",
        "tests/far/test_c.py": PLAIN,
    },
    "Django, and plain functions beside it": {
        **SITE,
        "src/cart/tests.py": DJANGO,
        "src/cart/test_plain.py": PLAIN,
        "src/cart/test_class.py": "class TestCart:\n    def test_it(self):\n        MARK\n",
        "src/v1.2/test_old.py": DJANGO,
        "tests/test_outside.py": DJANGO,
    },
    "Django with the settings of its Makefile": {
        **SITE,
        "Makefile": "test:\n\tcd src && python manage.py test --settings=for_tests\n",
        "src/settings.py": "raise SystemExit",
        "src/for_tests.py": "SECRET_KEY = 'x'",
        "src/cart/tests.py": DJANGO,
    },
    "Django with a mixin and a helper that are named like tests": {
        **SITE,
        "src/cart/tests.py": "from django.test import SimpleTestCase\ndef test_view(request): ...\n"
        "class TestMixin:\n    def test_it(self):\n        MARK\nclass Checks(TestMixin, SimpleTestCase): ...\n",
    },
    "pytest configured among the tests": {
        "cart.py": "total = 1",
        "tests/pytest.ini": "[pytest]\npython_functions = test_ check_",
        "tests/test_a.py": f"import cart\n{PLAIN}{PLAIN.replace('test_', 'check_')}",
    },
    "unittest": {
        "Makefile": "test:\n\tpython -m unittest\n",
        "a/__init__.py": "",
        "a/test_a.py": UNITTEST,
        "tests/test_b.py": UNITTEST,
    },
    "Vitest with odd paths and two configurations": {
        "package.json": package("vitest", type="module"),
        "vitest.config.js": 'import { configDefaults, defineConfig } from "vitest/config";\n'
        'export default defineConfig(() => ({ test: { exclude: [...configDefaults.exclude, "slow"] } }));',
        "shared.js": 'export default { test: { include: ["slow/**/*.js"] } };',
        "vitest.slow.config.js": 'import { mergeConfig } from "vitest/config";\nimport shared from "./shared.js";\n'
        "export default mergeConfig(shared, { test: { globals: true } });",
        **in_odd_folders("a.test.js", VITEST),
        "slow/b.test.js": GLOBAL,
        "slow/c.test.js": VITEST,
    },
    "Vitest with projects": {
        "package.json": package("vitest", type="module"),
        "vitest.config.js": 'export default { test: { projects: ["packages/*"] } };',
        "packages/a/package.json": package("vitest", name="a"),
        "packages/a/a.test.js": VITEST,
        "packages/b/vite.config.js": "export default { test: { globals: true } };",
        "packages/b/b.test.js": GLOBAL,
    },
    "Jest with odd paths and a configuration that a script names": {
        "package.json": package(
            "jest",
            scripts={"test": "jest", "e2e": "jest --config ./test/e2e.json"},
            jest={"testPathIgnorePatterns": ["<rootDir>/test/"]},
        ),
        "test/e2e.json": '{"rootDir": ".", "testRegex": ".e2e-spec.js$"}',
        **in_odd_folders("a.test.js", GLOBAL),
        "test/b.e2e-spec.js": GLOBAL,
        "test/shared.spec.js": GLOBAL,
        "uses.test.js": 'require("./test/shared.spec.js");',
    },
    "Jest for ES modules, beside Vitest": {
        "package.json": package(
            "jest",
            "vitest",
            type="module",
            scripts={"test": "node --experimental-vm-modules node_modules/jest/bin/jest.js"},
        ),
        "jest.config.js": 'const config = { roots: ["<rootDir>/old"], transform: {} };\nexport default config;',
        "old/a.test.js": f'import "node:path";\n{GLOBAL}',
        "new/b.test.js": VITEST,
    },
    "Playwright with odd paths": {
        "package.json": package("@playwright/test", type="module"),
        **in_odd_folders("a.spec.js", PLAYWRIGHT),
    },
    "Playwright through fixtures, beside Vitest, with two configurations": {
        "package.json": package("vitest", "@playwright/test", type="module"),
        "playwright.config.js": 'export default { projects: [{ testDir: "e2e", testIgnore: /.*smoke\\.spec/ }] };',
        "playwright.smoke.config.js": 'export default { testMatch: "*smoke.spec.js" };',
        "e2e/base.js": 'import { test as base } from "@playwright/test";\nexport const test = base.extend({});',
        "e2e/fixtures.js": 'export * from "./base.js";',
        "e2e/a.spec.js": PLAYWRIGHT.replace("@playwright/test", "./fixtures.js"),
        "e2e/b.spec.js": 'import { test as shopTest } from "./fixtures.js";\nshopTest("it", () => { MARK });',
        "e2e/smoke.spec.js": PLAYWRIGHT,
    },
    "Mocha beside Jest, with the options of its script": {
        "package.json": package(
            "jest", "mocha", scripts={"test": "jest src", "api": "mocha -r ./setup.js api/**/*.js"}
        ),
        "setup.js": "globalThis.prepared = true;",
        "api/[v1]/a.test.js": f"prepared; before(() => {{}});\n{MOCHA}",
        "src/b.test.js": GLOBAL,
    },
    "node --test": {
        "package.json": package(scripts={"test": "node --require ./setup.js --test"}),
        "setup.js": "globalThis.prepared = true;",
        **in_odd_folders("a.test.js", f"prepared;\n{NODE}"),
    },
    "Go with build constraints, in two modules": {
        "go.mod": GO_MODULE,
        "a_test.go": GO.format("A"),
        "db/b_test.go": "//go:build integration && (pg || mysql) && !short\n\n" + GO.format("B"),
        "db/c_test.go": "//go:build !integration\n\n" + GO.format("C"),
        "db/d_test.go": "// +build old,!plan9\n\n" + GO.format("D"),
        "-tools/go.mod": GO_MODULE,
        "-tools/e_test.go": GO.replace("Test{}", "BenchmarkE").replace("testing.T", "testing.B").format(),
    },
    "Go with the tags of its Makefile": {
        "Makefile": "TAGS = netgo fts$(if $(MORE),$(MORE))\nFLAGS := -tags '$(TAGS)'\n"
        "test:\n\tgo test \\\n\t  $(FLAGS) ./...\n",
        "go.mod": GO_MODULE,
        "db/db.go": "//go:build fts\n\npackage a\n\nconst search = 1\n",
        "db/a_test.go": GO.format("A") + "var _ = search\n",
    },
    "Go with the tags of its workflow": {
        ".github/workflows/a.yml": "on: push\nenv:\n  TAGS: fts json\njobs:\n  a:\n    steps:\n"
        "      - {working-directory: api, run: 'go test -tags=\"${{ env.TAGS }}\" ./...'}",
        "api/go.mod": GO_MODULE,
        "api/db.go": "//go:build fts && json\n\npackage a\n\nconst search = 1\n",
        "api/a_test.go": GO.format("A") + "var _ = search\n",
    },
    "Cargo with features": {
        "Cargo.toml": f'{CRATE}[features]\ndefault = ["std"]\nstd = []\njson = []\nzip = []\nslow = []',
        "src/lib.rs": '#[cfg(all(\n  feature = "json",\n  any(unix, windows),\n))]\n/// Text.\npub mod text;\n'
        '#[cfg(not(feature = "std"))]\nmod bare;',
        "src/text.rs": f'mod r#type;\n#[cfg(all(test, feature = "zip"))]\nmod tests {{\n{RUST}}}',
        "src/text/type.rs": f'#[cfg_attr(not(feature = "slow"), ignore)]\n{RUST}',
        "src/bare.rs": RUST,
    },
    "Cargo with paths and names of its own, in a workspace": {
        "Cargo.toml": '[workspace]\nmembers = ["shop"]\nresolver = "2"',
        "shop/Cargo.toml": f'{CRATE}[lib]\npath = "code/root.rs"\n[features]\ndb = []\nnet = []\n'
        '[[test]]\nname = "whole"\npath = "tests/pay.rs"\nrequired-features = ["db"]',
        "shop/code/root.rs": '#[path = "other.rs"]\nmod cart;\nmod outer {\n    mod inner;\n}',
        "shop/code/other.rs": RUST,
        "shop/code/outer/inner.rs": RUST,
        "shop/src/bin/tool/main.rs": "mod flags;\nfn main() {}",
        "shop/src/bin/tool/flags.rs": RUST,
        "shop/tests/pay.rs": RUST,
        "shop/tests/api/main.rs": '#![cfg(feature = "net")]\nmod orders;',
        "shop/tests/api/orders.rs": RUST,
    },
    "Cargo with a module that a macro declares": {
        "Cargo.toml": f"{CRATE}[features]\nnet = []",
        "src/lib.rs": 'macro_rules! net { ($item:item) => { #[cfg(feature = "net")] $item } }\n'
        "net! {\n    mod socket;\n}",
        "src/socket.rs": RUST,
    },
}


def run_script(open_repo, root, files, first_on_path=None, marks=MARKS):
    """Assert that the script for a whole project reaches every mark, and fails."""
    notes, numbers = root.parent / "notes", itertools.count()
    notes.mkdir()
    total = sum(text.count("MARK") for text in files.values())

    def with_marks(path, text):
        def mark(_):
            note = json.dumps(str(notes / f"{next(numbers)} {path.replace('/', ' ')}"))
            return marks[Path(path).suffix].format(note=note, notes=json.dumps(str(notes)), total=total)

        return re.sub("MARK", mark, text).encode()

    repo = open_repo({path: with_marks(path, text) for path, text in files.items()}, settings=words_only())
    script = repo.impact(".", tests=True).script
    (root / "node_modules").symlink_to(HERE / "node_modules")
    folders = filter(None, (first_on_path, Path(sys.executable).parent, os.environ["PATH"], TOOLS))
    offline = {"npm_config_offline": "true", "CARGO_NET_OFFLINE": "true", "GOPROXY": "off"}
    environment = os.environ | offline | {"PATH": os.pathsep.join(map(str, folders))}
    environment["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    done = subprocess.run(
        ["sh"], input=script, cwd=root, env=environment, capture_output=True, text=True, timeout=PATIENCE_SECONDS
    )
    report = f"{script}\n{done.stdout}\n{done.stderr}"
    assert len(os.listdir(notes)) == total, report
    assert done.returncode != 0, report
    assert "No runner" not in script


@pytest.mark.parametrize("name", PROJECTS)
def test_the_script_runs_every_chosen_test(open_repo, root, name):
    run_script(open_repo, root, PROJECTS[name])


def test_a_node_that_reads_paths_as_globs_runs_them_too(open_repo, root):
    version = subprocess.run([TOOLS / "node", "--version"], capture_output=True, text=True, check=True).stdout
    assert int(version[1:].partition(".")[0]) >= 22
    run_script(open_repo, root, PROJECTS["node --test"], first_on_path=TOOLS)
