import os

import pytest

from context.shop import SHOP
from repomap import InvalidRequestError, UnknownTargetError
from support import run, write_files

CROWD = {
    **{f"part{n}.py": f"from util import helper\n\n\ndef work{n}():\n    return helper()\n" for n in range(200)},
    "util.py": "".join(f"def helper{n or ''}(value): ...\n" for n in range(40)),
    "pay.py": "import ledger\nimport util\n\n\ndef pay():\n    return ledger.post(util.helper())\n",
    "ledger.py": "def post(amount): ...\n",
}


def paths_in(outline):
    return [line for line in outline.text.splitlines() if line.endswith(".py")]


def test_a_focus_keeps_its_own_dependency_ahead_of_everyones_and_every_run_gives_the_same_bytes(root):
    write_files(root, CROWD)
    command = "outline", "--max-tokens", 300, "--focus", "pay.py"
    first, second = (run(root, *command, env={**os.environ, "PYTHONHASHSEED": seed}).stdout for seed in "12")
    assert first == second
    assert first.startswith("pay.py\n5 def pay()\nledger.py\n1 def post(amount)\n")


def test_without_a_focus_the_most_used_comes_first_and_the_rest_is_counted(open_repo):
    outline = open_repo(CROWD).outline(max_tokens=200)
    assert outline.text.startswith("util.py\n1 def helper(value)\n")
    assert outline.tokens <= 200
    assert (outline.files + outline.omitted_files, outline.symbols + outline.omitted_symbols) == (203, 242)
    assert outline.text.endswith(
        f"{outline.omitted_files} of 203 files, {outline.omitted_symbols} of 242 definitions.\n"
    )


def test_rank_passes_through_a_barrel_to_what_is_used(open_repo):
    files = {
        "lib/index.ts": "export * from './spare'\nexport * from './wanted'\n",
        "lib/spare.ts": "export function spare() {}\n",
        "lib/wanted.ts": "export function wanted() {}\n",
        **{f"page{n}.ts": "import {wanted} from './lib'\nwanted()\n" for n in range(3)},
    }
    text = open_repo(files).outline().text
    assert text.index("lib/wanted.ts") < text.index("lib/spare.ts")


def test_a_whole_small_project_leaves_out_nothing_but_tests(open_repo):
    outline = open_repo(SHOP).outline()
    assert "6 class Session\n9   def is_expired(self, now)\n" in outline.text
    assert "Left out" not in outline.text
    assert "tests/" not in outline.text


@pytest.mark.parametrize("focus", ["shop/web", "shop.web", "views", "views.py", "check_password"])
def test_a_focus_may_be_a_folder_a_module_or_a_symbol(open_repo, focus):
    assert paths_in(open_repo(SHOP).outline(focus=focus))[0] == "shop/web/views.py"


def test_a_long_signature_keeps_its_first_parameters_and_its_result(open_repo):
    parameters = ", ".join(f"argument{n}: dict[str, int]" for n in range(5))
    text = open_repo({"a.py": f"def wide({parameters}) -> bool: ...\n"}).outline().text
    assert text == "a.py\n1 def wide(argument0: dict[str, int], argument1: dict[str, int], ...) -> bool\n"


def test_bad_input_and_no_code(open_repo):
    repo = open_repo()
    assert repo.outline().text == "The index holds no code.\n"
    write_files(repo.root, SHOP)
    with pytest.raises(InvalidRequestError, match=r"max_tokens.* from 120"):
        repo.outline(max_tokens=5)
    with pytest.raises(UnknownTargetError, match=r"Nearest: shop/web/views\.py"):
        repo.outline(focus="shop/web/veiws.py")
