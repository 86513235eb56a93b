import pytest

FILES = {
    "auth.py": """
        def check_password(): ...
        def check_passport_stamp(): ...
        def chunk_packed_assets(): ...

        class Session:
            def send(self): ...
            def close(self): ...

        class Mailer:
            def send(self): ...

        @app.route("/login", methods=["POST"])
        def enter(): ...
    """,
    "auth.go": "package auth\n\nfunc CheckPassword() {}\n",
    "tests/test_auth.py": "def check_password(): ...\n",
}


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("check_password", ["auth.py check_password", "tests/test_auth.py check_password", "auth.go CheckPassword"]),
        ("chkpass", ["auth.go CheckPassword", "auth.py check_password", "auth.py check_passport_stamp"]),
        ("cps", ["auth.py check_passport_stamp"]),
        ("stamp", ["auth.py check_passport_stamp"]),
        ("Mailer.send", ["auth.py Mailer.send"]),
        ("sess::snd", ["auth.py Session.send"]),
        ("Session.", ["auth.py Session.send", "auth.py Session.close"]),
        ("/login", ["auth.py enter"]),
    ],
)
def test_the_best_matches_come_first(open_repo, query, first):
    hits = open_repo(FILES).symbols(query)
    assert [f"{hit.path} {hit.qualified_name}" for hit in hits[: len(first)]] == first


def test_a_long_exact_name_is_not_lost_among_many_short_ones(open_repo):
    others = "".join(f"def a{number}_b_c(): ...\n" for number in range(500))
    assert open_repo({"a.py": others + "def find_the_abc_here(): ..."}).symbols("abc")[0].name == "find_the_abc_here"
