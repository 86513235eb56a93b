"""How far an impact goes through the code of tests, and when it lists them by file."""

CHAIN = "def first(): ...\ndef second():\n    first()\ndef third():\n    second()\ndef fourth():\n    third()\n"


def calling(function, count):
    return "import chain\n" + "".join(f"def test_{at}():\n    chain.{function}()\n" for at in range(count))


def listed(repo, target):
    return {(row.path, row.symbol): row.distance for row in repo.impact(target, depth=8, seconds=0).tests}


def test_further_tests_are_listed_by_file_if_it_has_many(open_repo):
    repo = open_repo({"chain.py": CHAIN, "tests/test_far.py": calling("second", 3)})
    assert listed(repo, "first") == {("tests/test_far.py", f"test_{at}"): 2 for at in range(3)}
    repo.set_buffer("tests/test_far.py", calling("second", 4))
    assert listed(repo, "first") == {("tests/test_far.py", ""): 2}


def test_a_file_that_is_listed_whole_still_leads_to_the_tests_that_use_its_helpers(open_repo):
    repo = open_repo(
        {
            "chain.py": CHAIN,
            "tests/test_base.py": calling("second", 4) + "def prepare():\n    chain.fourth()\n",
            "tests/test_between.py": "import test_base\n"
            + calling("second", 4)
            + "def arrange():\n    test_base.prepare()\n",
            "tests/test_last.py": "import test_between\ndef test_it():\n    test_between.arrange()\n",
        }
    )
    far = {path: distance for (path, _), distance in listed(repo, "first").items() if distance > 1}
    assert far == {"tests/test_base.py": 2, "tests/test_between.py": 2, "tests/test_last.py": 6}


def test_helpers_that_nothing_imports_still_lead_to_the_tests_that_use_them(open_repo):
    repo = open_repo(
        {
            "chain.py": CHAIN,
            "tests/kit.py": "import chain\nclass Kit:\n    def prepare_cart(self):\n        chain.second()\n",
            "tests/test_handed.py": "def test_it(kit):\n    kit.prepare_cart()\n",
        }
    )
    assert listed(repo, "first")["tests/test_handed.py", "test_it"] == 3


def test_an_override_in_tests_leads_to_the_users_of_its_class_and_not_into_the_implementation(open_repo):
    repo = open_repo(
        {
            "chain.py": CHAIN,
            "shop.py": "class Store:\n    def save(self): ...\ndef order(store: Store):\n    store.save()\n",
            "tests/fakes.py": "import chain, shop\nclass Fake(shop.Store):\n    def save(self): chain.first()\n",
            "tests/test_faked.py": "import fakes, shop\ndef test_faked():\n    shop.order(fakes.Fake())\n",
            "tests/test_real.py": "import shop\ndef test_real():\n    shop.order(shop.Store())\n",
        }
    )
    assert listed(repo, "first") == {("tests/fakes.py", "Fake.save"): 1, ("tests/test_faked.py", "test_faked"): 2}
    assert {row.path for row in repo.impact("first", depth=8, seconds=0).dependents} == {"chain.py"}
