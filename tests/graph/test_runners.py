import subprocess
import sys
from pathlib import Path

import pytest

from support import commit_all, git, run, words_only, write_files

JAVA = "package a;\nimport org.junit.jupiter.api.Test;\nclass CartTest {\n  @Test void adds() {}\n}"
NODE = 'test("adds", () => {});'
DJANGO = "from django.test import TestCase\nclass CartTests(TestCase):\n    def test_adds(self): ..."
PHP = "<?php\nuse PHPUnit\\Framework\\TestCase;\nclass {0}Test extends TestCase {{ public function testAdds() {{}} }}"
PROJECTS = {
    "pytest": (
        {"pytest.ini": "[pytest]", "manage.py": "x = 1", "test_a.py": DJANGO, "tests/e2e_test_b.py": DJANGO},
        ["python -m pytest test_a.py", "python -m pytest tests/e2e_test_b.py"],
    ),
    "Django": (
        {"site/manage.py": "x = 1", "site/pyproject.toml": "[project]", "site/cart/tests.py": DJANGO},
        ["(cd site && python manage.py test cart.tests)"],
    ),
    "Jest, Vitest and Playwright": (
        {
            "package.json": '{"devDependencies": {"jest": "1", "@playwright/test": "1"}}',
            "app/[id]/a.test.js": NODE,
            "e2e/b.spec.js": f'import {{ test }} from "@playwright/test";\n{NODE}',
            "ui/vitest.config.js": "export default {};",
            "ui/c.test.js": NODE,
        },
        [
            "npx jest --runTestsByPath 'app/[id]/a.test.js'",
            "npx playwright test e2e/b.spec.js",
            "(cd ui && npx vitest run c.test.js)",
        ],
    ),
    "Go": (
        {"go.mod": "module m"}
        | dict.fromkeys(["a_test.go", "db/a_test.go"], 'package m\nimport "testing"\nfunc TestAdds(t *testing.T) {}'),
        ["go test . ./db"],
    ),
    "Cargo": (
        {
            "Cargo.toml": '[package]\nname = "m"\nversion = "0.1.0"',
            "src/lib.rs": "pub mod cart;",
            "src/cart.rs": "#[cfg(test)]\nmod tests {\n    #[test]\n    fn adds() {}\n}",
            "tests/pay.rs": "#[test]\nfn pays() {}",
        },
        ["cargo test --lib -- cart::", "cargo test --test=pay"],
    ),
    "Maven": (
        {"pom.xml": "<project/>", "core/pom.xml": "<project/>", "core/src/test/java/a/CartTest.java": JAVA},
        ["mvn test -pl core -am -Dsurefire.failIfNoSpecifiedTests=false -Dtest=CartTest"],
    ),
    "Gradle": (
        {
            "settings.gradle": "include 'c'",
            "gradlew": "x",
            "c/build.gradle": "x",
            "c/src/test/java/a/CartTest.java": JAVA,
        },
        ["./gradlew --project-dir=c test --tests=CartTest"],
    ),
    "dotnet": (
        {"Tests/Tests.csproj": "<Project/>"}
        | {
            f"Tests/{n}Tests.cs": f"namespace A;\npublic class {n}Tests {{\n[Fact]\npublic void Adds() {{}} }}"
            for n in "AB"
        },
        ["(cd Tests && dotnet test --filter 'FullyQualifiedName~ATests|FullyQualifiedName~BTests')"],
    ),
    "RSpec": (
        {"Gemfile": 'gem "rspec"', "spec/cart_spec.rb": 'RSpec.describe "cart" do\n  it "adds" do\n  end\nend'},
        ["bundle exec rspec spec/cart_spec.rb"],
    ),
    "PHPUnit 9 takes one file": (
        {"composer.json": '{"require-dev": {"phpunit/phpunit": "^9"}}'}
        | {f"tests/{name}Test.php": PHP.format(name) for name in "AB"},
        ["vendor/bin/phpunit tests/ATest.php", "vendor/bin/phpunit tests/BTest.php"],
    ),
}


@pytest.mark.parametrize("name", PROJECTS)
def test_each_runner_gets_its_command(open_repo, name):
    files, expected = PROJECTS[name]
    assert [
        each.command for each in open_repo(files, settings=words_only()).impact(".", tests=True).commands
    ] == expected


def test_the_output_for_a_diff_is_a_script_that_runs_just_those_tests(root):
    def marking(name, first_line="x = 1", call="pass"):
        return f"{first_line}\ndef test_it():\n    {call}\n    open('ran', 'a').write('{name} ')\n"

    odd = "my shop/-t/test_$(touch hacked) it's.py"
    files = {
        "my shop/pyproject.toml": "[project]",
        "my shop/cart.py": "def add():\n    return 1\n\ndef drop():\n    return 1\n",
        "my shop/bill.py": "from cart import add\ndef bill():\n    add()\n",
        "my shop/test_bill.py": marking("far", "from bill import bill", "bill()"),
        odd: marking("near", "from cart import add", "add()"),
        "my shop/test_edited.py": marking("old"),
        "my shop/test_other.py": marking("other"),
        "my shop/test_deleted.py": marking("deleted", "from cart import add", "add()"),
        ".github/workflows/a.yml": "name: Code\non:\n  push:\n    paths: ['**.py']\njobs:\n  a:\n    steps: []",
        ".github/workflows/b.yml": "name: Docs\non:\n  push:\n    paths: ['docs/**']\njobs:\n  b:\n    steps: []",
    }
    git(write_files(root, files), "init")
    commit_all(root)
    (root / "my shop/test_deleted.py").unlink()
    write_files(root, {"my shop/cart.py": files["my shop/cart.py"].replace("1", "2")})
    write_files(root, {"my shop/test_edited.py": marking("edited")})

    script = run(root, "impact", "--diff", "HEAD", "--tests").stdout
    assert script.splitlines()[1:3] == [
        "# No test was found for my shop/cart.py::drop",
        "# Would start Code (.github/workflows/a.yml:1): its paths take in my shop/cart.py",
    ]
    assert "No use of drop is known" in script.splitlines()[3]
    path = {"PATH": str(Path(sys.executable).parent), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    subprocess.run(["/bin/sh", "-ec", script], cwd=root, env=path, check=True, capture_output=True)
    assert (root / "my shop/ran").read_text() == "edited near far "
