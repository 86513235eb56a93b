"""Ranking rules, by words alone unless a test asks for `settings` and waits for the vectors."""

import pytest

SHOP = {
    "shop/retry.py": '''
        MAX_RETRIES = 3


        def should_retry(attempt):
            """Give up once the retries are used. Never sleeps."""
            return attempt < MAX_RETRIES
    ''',
    "shop/client.py": """
        from shop.retry import should_retry


        class Client:
            def send(self, request):
                while should_retry(request.attempt):
                    request.attempt += 1
                raise Failure("Connection  refused by the gateway")
    """,
    "shop/views.py": """
        @app.get("/users/<user_id>")
        def show(user_id): ...


        @app.post("/users/<user_id>")
        def update(user_id): ...


        @app.get("/users/me")
        def myself(): ...
    """,
    "web/retry.ts": "export const backoff = (retries: number) => 2 ** retries\n",
    "tests/test_retry.py": """
        from shop.retry import should_retry


        def test_retries_are_limited_and_we_give_up():
            assert not should_retry(3)
    """,
    "docs/retries.md": "# Retries\n\nWe give up after three retries.\n",
    "locale/de.po": 'msgid "Checkout"\nmsgstr "Zur Kasse"\n',
}


@pytest.mark.parametrize(
    ("question", "path", "line", "why"),
    [
        (
            "when do we give up retrying",
            "shop/retry.py",
            4,
            "matches give, retrying · Give up once the retries are used.",
        ),
        ("should_retry", "shop/retry.py", 4, "defines should_retry · Give up once the retries are used."),
        ("shouldRetry()", "shop/retry.py", 4, "defines should_retry · Give up once the retries are used."),
        ("where is MAX_RETRIES defined?", "shop/retry.py", 1, "defines MAX_RETRIES"),
        ("Client.send", "shop/client.py", 5, "defines send"),
        ('retries "connection refused"', "shop/client.py", 8, 'contains "connection refused"'),
        ('"nection  ref"', "shop/client.py", 8, 'contains "nection ref"'),
        ("**", "web/retry.ts", 1, 'contains "**"'),
        ("'Zur Kasse'", "locale/de.po", 2, 'contains "Zur Kasse"'),
        ("POST /users/42", "shop/views.py", 6, "serves POST /users/<user_id>"),
        ("what handles /users/me", "shop/views.py", 10, "serves GET /users/me"),
        ("tests for retries", "tests/test_retry.py", 4, "matches retries"),
        ("docs on giving up", "docs/retries.md", 1, "matches giving · We give up after three retries."),
        ("retries lang:ts", "web/retry.ts", 1, "matches retries"),
        ("giving up path:docs", "docs/retries.md", 1, "matches giving · We give up after three retries."),
    ],
)
def test_the_first_hit(by_words, question, path, line, why):
    answer = by_words(SHOP).where(question)
    hit = answer.hits[0]
    assert (answer.found, hit.path, hit.location.line, hit.why) == (True, path, line, why)


@pytest.mark.parametrize("missing", ["retry_forever", "retryForever", "RetryPolicy", '"retry later"', "`max-retry`"])
def test_an_identifier_or_quote_that_occurs_nowhere_is_not_found_but_has_leads(by_words, missing):
    answer = by_words(SHOP).where(f"where is {missing} defined")
    assert not answer.found
    assert f'"{missing.strip(chr(34) + "`")}" occurs nowhere' in answer.notice
    assert answer.hits


@pytest.mark.parametrize(
    ("filters", "paths"),
    [
        ({"path": "shop"}, {"shop/retry.py", "shop/client.py"}),
        ({"path": ["*.ts", "./docs/"]}, {"web/retry.ts", "docs/retries.md"}),
        ({"path": ["!shop", "!tests"], "language": ["python", "TypeScript"]}, {"web/retry.ts"}),
        ({"path": "nowhere"}, set()),
    ],
)
def test_filters(by_words, filters, paths):
    repo = by_words(SHOP)
    assert {hit.path for hit in repo.where("retry", **filters).hits} == paths
    assert {hit.path for hit in repo.symbols("retr", **filters)} <= paths


def test_a_name_or_a_path_outweighs_the_body(by_words):
    files = {"a.py": "def other():\n    return invoice\n", "b.py": "def invoice_total():\n    return other\n"}
    hits = by_words(files | {"invoice/c.py": "def third():\n    return other\n"}).where("invoices").hits
    assert hits[0].path == "b.py"
    assert {hit.path for hit in hits} == {"a.py", "b.py", "invoice/c.py"}


def test_the_cursor_lands_on_the_best_line_of_a_long_function(by_words):
    text = "def main():\n" + "    step()\n" * 30 + "    flush(broken_pipe)\n" + "    step()\n" * 15
    (hit,) = by_words({"a.py": text}).where("what about a broken pipe").hits
    assert (hit.start_line, hit.end_line, hit.location.line, hit.location.column) == (1, 47, 32, 4)
    assert "flush(broken_pipe)" in hit.preview


def test_tests_inside_a_rust_file_rank_as_tests(by_words):
    text = "#[test]\nfn wraps_long_lines() {}\n\nfn fold() {\n    // wraps long lines\n}\n"
    assert [hit.symbol for hit in by_words({"a.rs": text}).where("wrapping long lines").hits] == [
        "fold",
        "wraps_long_lines",
    ]


def test_with_vectors(open_repo, settings):
    twin = "def may_try_again(count):\n    # Stop when the attempts are used.\n    return count < MAX_ATTEMPTS\n"
    repo = open_repo(SHOP | {"shop/jobs.py": twin, "shop/tax.py": "def vat(price):\n    return price * RATE\n"})
    status = repo.index()
    assert status.chunks - status.embedded == 1  # the translation

    assert repo.where("how much is owed to the government").hits[0].symbol == "vat"
    assert repo.where("how much is owed to the government", path="web").hits[0].path == "web/retry.ts"
    assert not repo.where("where do we pair with a Bluetooth device").found
    assert not repo.where("rendering chess boards").found

    similar = [hit.symbol for hit in repo.similar("shop/retry.py", 5, language="python").hits]
    assert "should_retry" not in similar
    assert similar.index("may_try_again") < similar.index("vat")


def test_an_elixir_module_is_found_by_its_full_or_last_name(by_words):
    repo = by_words(
        {
            "lib/basket.ex": "defmodule Shop.Cart do\n  def new, do: []\nend\n",
            "lib/web.ex": "defmodule Shop.Web do\n  def cart, do: Shop.Cart.new()\nend\n",
        }
    )
    for name in ("Shop.Cart", "Cart"):
        hit, symbol = repo.where(name).hits[0], repo.symbols(name)[0]
        assert (hit.symbol, symbol.qualified_name) == ("Shop.Cart", "Shop.Cart")
        assert (hit.location.line, hit.location.column, hit.location.length) == (1, 15, 4)
        assert [row.path for row in repo.impact(name).dependents] == ["lib/web.ex"]


def test_a_name_leads_to_the_longest_part_of_its_class_and_cites_its_first_members(by_words):
    members = "".join(f"  void Step{number}() {{\n  }}\n" for number in range(100))
    repo = by_words(
        {"A.cs": "partial class Mapper {\n  Mapper other;\n}", "B.cs": f"partial class Mapper {{\n{members}}}"}
    )
    hit = repo.where("Mapper").hits[0]
    assert (hit.path, hit.start_line, hit.end_line) == ("B.cs", 1, 60)


def test_the_why_does_not_end_at_an_abbreviation(open_repo):
    repo = open_repo({"a.py": 'def pay_out():\n    """Send money, e.g. a refund. Never twice."""'})
    assert repo.where("pay_out").hits[0].why == "defines pay_out · Send money, e.g. a refund."


ABOUT = "// Revokes a lost token.\n" + "// swagger: more of the same\n//\n" * 32


@pytest.mark.parametrize(
    ("path", "text", "landing"),
    [
        ("a.go", f"package a\n\n{ABOUT}func Remove() {{\n\tdrop()\n}}\n", "func Remove() {"),
        ("a.go", f"package a\n\n{ABOUT}func Remove() {{\n" + "\tdrop()\n" * 70 + "}\n", "func Remove() {"),
        (
            "a.py",
            'def remove():\n    """Delete.\n' + "\n    More.\n" * 30 + '    Revokes a lost token.\n    """',
            "def",
        ),
        ("a.py", "def remove():\n" + "    step()\n" * 9 + "    # Revoke a lost token.\n    #\n    drop()\n", "drop()"),
        ("a.py", 'def remove():\n    """Delete."""\n' + "    step()\n" * 9 + "    revoke(lost_token)\n", "revoke("),
    ],
    ids=["long comment", "long comment and function", "docstring", "comment inside", "after a docstring"],
)
def test_the_cursor_lands_on_code_and_not_in_a_comment(by_words, path, text, landing):
    (hit,) = by_words({path: text}).where("revoking a lost token").hits
    assert hit.location.line_text.strip().startswith(landing)
    assert hit.start_line <= hit.location.line <= hit.end_line < hit.start_line + 80


def test_a_long_function_takes_one_row(by_words):
    text = (
        "def main():\n" + ("    flush(broken_pipe)\n" + "    step()\n" * 30 + "\n") * 4 + "def other():\n    pipe()\n"
    )
    assert [hit.symbol for hit in by_words({"a.py": text}).where("a broken pipe").hits] == ["main", "other"]


TRANSLATED = {
    "shop/cart.py": "def empty_cart(): ...\n",
    "shop/id.py": "def cart_id(): ...\n",
    "README.md": "# The cart\n",
    "docs/cart-id.md": "# The cart's ID\n",
    "locales/en-GB.json": '{"cart": "Empty the basket"}',
    "README.de.md": "# Der cart\n",
    "locales/de.json": '{"cart": "Warenkorb jetzt leeren"}',
    "locales/ru.json": '{"cart": "Очистить корзину"}',
    "web/i18n/pt-BR.ts": "export default { cart: 'Esvaziar o carrinho' }\n",
    "po/fr/LC_MESSAGES/shop.po": 'msgid "Empty the cart"\nmsgstr "Vider le panier"\n',
    "res/values-it/strings.xml": '<resources><string name="cart">Svuota il carrello</string></resources>',
}


def test_translations_into_other_languages_stay_out_of_the_hits(by_words):
    hits = by_words(TRANSLATED).where("emptying a cart", limit=20).hits
    assert {hit.path for hit in hits} == set(list(TRANSLATED)[:5])


@pytest.mark.parametrize(
    ("question", "path"),
    [
        ('"Vider le"', "po/fr/LC_MESSAGES/shop.po"),
        ("leeren Warenkorb", "locales/de.json"),
        ("где мы чистим корзину", "locales/ru.json"),
        ("the cart in Portuguese", "web/i18n/pt-BR.ts"),
        ("cart path:res", "res/values-it/strings.xml"),
    ],
)
def test_a_translation_is_cited_when_it_is_asked_for(by_words, question, path):
    assert path in [hit.path for hit in by_words(TRANSLATED).where(question).hits]


def test_the_row_of_a_long_function_covers_its_matching_pieces_if_they_are_near(by_words):
    (hit,) = (
        by_words({"a.py": "def main():\n" + ("    step()\n" * 30 + "    flush(pipe)\n\n") * 2}).where("a pipe").hits
    )
    assert hit.start_line <= 32 < 64 <= hit.end_line
