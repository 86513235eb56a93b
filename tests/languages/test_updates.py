"""What stores, aliases and Dart's libraries look up in other files is noted, so an update equals a fresh index."""

from resolve.test_freshness import fresh_graph, whole_graph
from support import write_files

STORE = "export const useCart = defineStore('cart', () => { function a() {} function b() {} return { save: %s } })"
ALIAS = "export default { resolve: { alias: { kit: './%s' } } }"
FIRST = {
    "one/cart.js": STORE % "a",
    "two/cart.js": STORE % "b",
    "vite.config.js": ALIAS % "one",
    "page.js": "import { useCart } from 'kit/cart'\nuseCart().save()\nstore.dispatch('till/ring')",
    "till.js": "export default { actions: { ring() {} } }",
    "Cart.java": "import lombok.*;\n@Data class Cart { int size; }",
    "Till.java": "class Till { int f(Cart cart) { return cart.getSize(); } }",
    "pubspec.yaml": "name: shop",
    "lib/coin.dart": "void mint() {}",
    "lib/barrel.dart": "export 'package:shop/coin.dart';",
    "lib/library.dart": "import 'barrel.dart';\npart 'part.dart';",
    "lib/part.dart": "part of 'library.dart';\nvoid f() => mint();",
}
EDITS = [
    {"one/cart.js": STORE % "b", "lib/barrel.dart": "import 'package:shop/coin.dart';"},
    {"vite.config.js": ALIAS % "two", "lib/library.dart": "import 'package:shop/coin.dart';\npart 'part.dart';"},
    {"till.js": "export default { methods: { ring() {} } }", "Cart.java": "class Cart { int size; }"},
    {"pubspec.yaml": "name: other"},
]


def test_an_update_equals_a_fresh_index(open_repo, tmp_path_factory):
    repo = open_repo(FIRST)
    before = whole_graph(repo)
    for edit in EDITS:
        write_files(repo.root, edit)
        after = whole_graph(repo)
        assert after != before
        assert after == fresh_graph(repo.root, tmp_path_factory.mktemp("cache"))
        before = after
