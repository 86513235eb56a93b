import subprocess
import sys
from pathlib import Path

import pytest

from support import commit_all, git, run, words_only, write_files

JAVA = "package a;\nimport org.junit.jupiter.api.Test;\nclass CartTest {\n  @Test void adds() {}\n}"
POM = '<project xmlns="http://maven.apache.org/POM/4.0.0">{}</project>'
NODE = 'test("adds", () => {});'
DJANGO = "from django.test import TestCase\nclass CartTests(TestCase):\n    def test_adds(self): ..."
GINKGO = 'package a\nimport . "github.com/onsi/ginkgo/v2"\nvar _ = It("adds", func() {})'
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
        {
            "pom.xml": POM.format("<modules><module>core</module></modules>"),
            "core/pom.xml": "<project/>",
            "core/src/test/java/a/CartTest.java": JAVA,
        },
        ["mvn test -pl core -am -Dsurefire.failIfNoSpecifiedTests=false -Dtest=CartTest"],
    ),
    "Gradle": (
        {
            "settings.gradle": "include 'c'",
            "gradlew": "x",
            "c/build.gradle": "x",
            "c/src/test/java/a/CartTest.java": JAVA,
        },
        ["./gradlew :c:test --tests=CartTest"],
    ),
    "dotnet": (
        {"Tests/Tests.csproj": "<Project/>"}
        | {
            f"Tests/{n}Tests.cs": f"namespace A;\npublic class {n}Tests {{\n[Fact]\npublic void Adds() {{}} }}"
            for n in "AB"
        },
        ["(cd Tests && dotnet test Tests.csproj --filter 'FullyQualifiedName~ATests|FullyQualifiedName~BTests')"],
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
    "PHPUnit takes several files from the locked version on": (
        {"composer.json": '{"require-dev": {"phpunit/phpunit": "^10.0"}}'}
        | {"composer.lock": '{"packages-dev": [{"name": "phpunit/phpunit", "version": "10.5.1"}]}'}
        | {f"tests/{name}Test.php": PHP.format(name) for name in "AB"},
        ["vendor/bin/phpunit tests/ATest.php tests/BTest.php"],
    ),
    "PHPUnit with a group that is off by default": (
        {
            "composer.json": '{"require-dev": {"phpunit/phpunit": "^11"}, "config": {"bin-dir": "bin"}}',
            "tests/phpunit.xml": "<phpunit><groups><exclude><group>slow</group></exclude></groups></phpunit>",
            "tests/ATest.php": PHP.format("A").replace("class", "#[Group('slow')] class"),
        },
        ["bin/phpunit -c tests/phpunit.xml --exclude-group=none tests/ATest.php"],
    ),
    "Maven with nested classes, and Failsafe in a profile": (
        {
            "pom.xml": POM.format(
                "<profiles><profile><id>it</id><build><plugins><plugin><artifactId>maven-failsafe-plugin</artifactId>"
                "</plugin></plugins></build></profile></profiles>"
            ),
            "src/test/java/a/CartIT.java": JAVA.replace("CartTest", "CartIT"),
            "src/test/java/a/CartTest.java": JAVA.replace(
                "@Test void adds() {}", "@Nested class A { @Test void a() {} }"
            ),
        },
        ["mvn verify -Pit -Dit.test=CartIT", "mvn test '-Dtest=CartTest,CartTest$*'"],
    ),
    "Maven with a group that is off by default": (
        {
            "pom.xml": POM.format(
                "<properties><off>slow</off></properties><build><plugins><plugin><configuration>"
                "<excludedGroups>${off}</excludedGroups></configuration></plugin></plugins></build>"
            ),
            "src/test/java/a/CartTest.java": JAVA.replace("@Test ", '@Test @Tag("slow") '),
        },
        ["mvn test -Doff= -Dtest=CartTest"],
    ),
    "Maven with an abstract class": (
        {"pom.xml": "<project/>", "src/test/java/a/CartTest.java": JAVA.replace("class", "abstract class")},
        ["mvn test"],
    ),
    "Android": (
        {
            "settings.gradle": "include ':app', ':paid'",
            "app/build.gradle": "plugins { id 'com.android.application' }",
            "app/src/androidTest/java/a/CartTest.java": JAVA,
            "app/src/test/java/a/CartTest.java": JAVA,
            "paid/build.gradle": "android { productFlavors { free {} } }",
            "paid/src/test/java/a/CartTest.java": JAVA,
        },
        [
            "gradle :app:connectedAndroidTest -Pandroid.testInstrumentationRunnerArguments.class=a.CartTest",
            "gradle :app:testDebugUnitTest --tests=CartTest",
            "gradle :paid:test",
        ],
    ),
    "TUnit": (
        {
            "Tests.csproj": '<Project><ItemGroup><PackageReference Include="TUnit" /></ItemGroup></Project>',
            "ATests.cs": "public class ATests {\n[Test]\npublic void Adds() {} }",
        },
        ["dotnet run --project Tests.csproj"],
    ),
    "Minitest, Rails and ExUnit": (
        {"a/Gemfile": 'gem "minitest"', "b/Gemfile": 'gem "rails"', "b/bin/rails": "x", "c/mix.exs": "x"}
        | {f"{each}/test/a_test.rb": "class ATest < Minitest::Test\n  def test_a; end\nend" for each in "ab"}
        | {"c/test/a_test.exs": 'defmodule ATest do\n  test "a" do\n    1\n  end\nend'},
        [
            "(cd a && bundle exec ruby -Ilib:test:spec -rminitest/autorun test/a_test.rb)",
            "(cd b && bin/rails test test/a_test.rb)",
            "(cd c && mix test test/a_test.exs)",
        ],
    ),
    "Dart and Flutter": (
        {"a/pubspec.yaml": "name: a", "b/pubspec.yaml": "dependencies:\n  flutter:\n    sdk: flutter"}
        | {f"{each}/test/a_test.dart": "void main() { test('a', () {}); }" for each in "ab"},
        ["(cd a && dart test test/a_test.dart)", "(cd b && flutter test test/a_test.dart)"],
    ),
    "Cypress beside Vitest": (
        {
            "package.json": '{"devDependencies": {"vitest": "1", "cypress": "1"}}',
            "cypress.config.js": 'module.exports = { e2e: { specPattern: "e2e/**/*.spec.js" }, component: {} };',
            "e2e/[a].spec.js": 'it("a", () => {\n  cy.visit("/");\n});',
            "src/b.cy.js": NODE,
            "src/c.test.js": NODE,
        },
        [
            "npx cypress run --spec 'e2e/?a?.spec.js'",
            "npx cypress run --component --spec src/b.cy.js",
            "npx vitest run src/c.test.js",
        ],
    ),
    "a file that the configuration leaves out runs alone, and last": (
        {
            "vitest.config.js": 'export default { test: { include: ["b/*"], passWithNoTests: true } };',
            "a/a.test.js": NODE,
            "b/b.test.js": NODE,
        },
        ["npx vitest run b/b.test.js", "npx vitest run --passWithNoTests=false a/a.test.js"],
    ),
    "Ginkgo, with the tags of the file that starts the suite": (
        {
            "go.mod": "module m",
            "a/a_test.go": GINKGO,
            "a/suite_test.go": '//go:build e2e\n\npackage a\nfunc TestA(t *testing.T) { RunSpecs(t, "a") }',
            "never_started/a_test.go": GINKGO,
        },
        ["go test -tags=e2e ./a"],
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


@pytest.mark.parametrize(
    "files",
    [
        {"a/pytest.ini": "[pytest]", "a/test_a.py": "def test_a():\n    assert False\n"},
        {"a/go.mod": "module m", "a/a_plan9_test.go": "package a\nfunc TestA(t *testing.T) {}"},
        {"a/Cargo.toml": '[package]\nname = "a"', "a/src/lib.rs": "fn a() {}", "a/src/b.rs": "#[test]\nfn b() {}"},
    ],
    ids=["a command fails", "a test is for another system", "no target compiles a test"],
)
def test_the_printed_script_fails_though_its_other_command_passes(root, files):
    write_files(root, {**files, "b/pytest.ini": "[pytest]", "b/test_b.py": "def test_b():\n    pass\n"})
    script = run(root, "impact", "--tests", ".").stdout
    assert "(cd b && python -m pytest test_b.py)" in script
    path = {"PATH": str(Path(sys.executable).parent), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    assert subprocess.run(["/bin/sh"], input=script, cwd=root, env=path, capture_output=True, text=True).returncode == 1


def test_commands_follow_an_edited_configuration(open_repo):
    files = {"go.mod": "module m", "a_test.go": "package a\nfunc TestA(t *testing.T) {}"}
    repo = open_repo({**files, "Makefile": "test:\n\tgo test ./...\n"}, settings=words_only())
    assert repo.impact("a_test.go", tests=True).script == "go test ."
    write_files(repo.root, {"Makefile": "test:\n\tgo test -tags 'db,$(shell touch x);' ./...\n"})
    assert repo.impact("a_test.go", tests=True).script == "go test -tags=db ."


@pytest.mark.parametrize(
    "value", ["null", "7", '"("', "[null, [{}]]", '{"a": 1}', "config", "/(a+)+$/", '"{a,b}' + "{a,b}" * 40 + '"']
)
def test_a_configuration_of_any_shape_gives_a_command(open_repo, value):
    keys = "include exclude roots testMatch testRegex testIgnore e2e component spec ignore"
    patterns = "".join(f"{key}: {value},\n" for key in keys.split())
    folders = "".join(f"{key}: {value},\n" for key in ("root", "rootDir", "dir", "testDir", "test"))
    inner = f"{{ {patterns} projects: {value} }}"
    files = {}
    for at, text in enumerate((value, f"{{ {folders} }}", f"{{ {patterns} test: {{ {patterns} }} }}", inner)):
        for name in ("vitest.config", "jest.config", "playwright.config", "cypress.config", ".mocharc"):
            files[f"{at}{name}/{name}.js"] = f"const config = {text};\nexport default config;"
            files[f"{at}{name}/{'a' * 40}.test.js"] = f'import {{ test }} from "elsewhere";\n{NODE}'
    commands = open_repo(files, settings=words_only()).impact(".", tests=True).commands
    assert len(commands) == len(files) // 2
