import pytest

from repomap.graph.users import main_users


def users(repo, path, name):
    repo.graph()
    return [(user.path, user.line, user.test) for user in main_users(repo._session.index.snapshot(), path, name)]


def test_a_question_gives_the_loader_and_its_callers(open_repo, settings):
    repo = open_repo(
        {
            "app/__init__.py": "from .config import read_config",
            "app/config.py": 'def read_config(path):\n    """Read the config file."""\n    return open(path)',
            "tests/test_start.py": "from app import read_config\n\ndef test_it():\n    read_config('x')",
            "worker.py": "import app\n\ndef work():\n    return app.read_config('w')",
        }
    )
    (hit,) = [hit for hit in repo.where("which files read the config?").hits if hit.symbol == "read_config"]
    assert [(user.path, user.symbol, user.test) for user in hit.users] == [
        ("worker.py", "work", False),
        ("tests/test_start.py", "test_it", True),
    ]


def test_a_common_name_needs_evidence(open_repo):
    repo = open_repo(
        {
            "cache.py": "class Cache:\n    def get(self, key): ...",
            "dicts.py": "from cache import Cache\ndef f(options):\n    return options.get('a')",
            "real.py": "from cache import Cache\ndef f(self):\n    self.options.get(1)\n    return self.cache.get('a')",
            "stranger.py": "def f(cache):\n    return cache.get('a')",
        }
    )
    assert users(repo, "cache.py", "Cache.get") == [("real.py", 4, False)]


def test_prose_and_namesakes_are_no_users(open_repo):
    repo = open_repo(
        {
            "a.py": "def load_all(): ...",
            "prose.py": 'from a import load_all\n# load_all()\n"""\nload_all() it\n"""\nf("load_all()", load_all=1)',
            "namesake.py": "def load_all(): ...\nload_all()",
            "README.md": "Call load_all().",
        }
    )
    assert users(repo, "a.py", "load_all") == []


def test_a_name_without_letters(open_repo):
    assert users(open_repo({"a.js": "export function $() {}"}), "a.js", "$") == []


def test_a_few_users_and_unsaved_ones(open_repo):
    repo = open_repo({"a.py": "def ping(): ..."} | {f"m{i}.py": "from a import ping\nping()" for i in range(9)})
    repo.set_buffer("m0.py", "from a import ping\n\n\nping()")
    assert users(repo, "a.py", "ping") == [
        ("m0.py", 4, False),
        ("m1.py", 2, False),
        ("m2.py", 2, False),
        ("m3.py", 2, False),
    ]


LOOKALIKES = {
    "a long import in Rust": (
        "Handler",
        {
            "src/a.rs": "pub trait Handler {}",
            "Cargo.toml": '[package]\nname = "p"',
            "src/lib.rs": "mod a;\nuse crate::{\n    a::Handler,\n};\nfn run(h: &dyn Handler) {} // used",
        },
    ),
    "a module of the same name": (
        "retry",
        {
            "src/retry.rs": "pub fn retry() {}",
            "Cargo.toml": '[package]\nname = "p"',
            "src/lib.rs": "pub(crate) mod retry;\npub use self::retry::retry;\nconst F: fn() = retry; // used",
        },
    ),
    "a long export": (
        "Input",
        {
            "a.ts": "export type Input = string",
            "index.ts": "export {\n  type Input,\n} from './a'",
            "b.ts": "import {\n  type Input,\n} from './index'\nlet text: Input // used",
        },
    ),
    "an overload": (
        "Report.flatten",
        {"a.ts": "class Report {\n  flatten(): string\n  flatten(a?: number) {}\n}\nconst report = new Report()"},
    ),
    "a function's overload": (
        "mix",
        {"a.ts": "export function mix<T>(a: T): T\nexport function mix(a) {}\nconst one = mix(1) // used"},
    ),
    "a prototype": (
        "wake",
        {"a.c": "static int wake(void);\nint f(void) {\n  return wake(); // used\n}\nstatic int wake(void) {}"},
    ),
    "another type's static method": (
        "Wrapper.Create",
        {
            "a.cs": "class Wrapper {\n  public static Wrapper Create() {}\n}",
            "b.cs": "class B {\n  void F() {\n    Tuple.Create(1);\n    Wrapper.Create(); // used\n  }\n}",
        },
    ),
    "a parameter named like a field": (
        "A.typeToken",
        {
            "A.java": "class A {\n  Token typeToken;\n}",
            "B.java": "class B {\n  void create(Token typeToken) {}\n"
            "  void f(A a) {\n    g(a.typeToken); // used\n  }\n}",
        },
    ),
}


@pytest.mark.parametrize("case", LOOKALIKES)
def test_what_only_looks_like_a_use_is_passed_over(open_repo, case):
    name, files = LOOKALIKES[case]
    used = [
        (path, number, False)
        for path, text in files.items()
        for number, line in enumerate(text.split("\n"), 1)
        if line.endswith("// used")
    ]
    assert users(open_repo(files), next(iter(files)), name) == used
