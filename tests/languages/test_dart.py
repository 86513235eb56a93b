"""Dart's libraries, and which of their names a file sees."""

from languages.workspaces import check_links, split_files


def test_uris_are_resolved_by_pubspecs():
    check_links(
        """
        === app/pubspec.yaml
        name: shop
        dependencies:
          money: {path: ../cash}
          http: ^1.0.0
        === cash/pubspec.yaml
        name: money
        === cash/lib/money.dart
        === fork/pubspec.yaml
        name: http
        === fork/lib/http.dart
        === broken/pubspec.yaml
        name: [
        === app/lib/cart.dart
        import 'dart:io';
        import 'package:http/http.dart';
        import 'package:money/money.dart' show Coin;
        import 'package:shop/gone.dart';
        export 'io.dart' if (dart.library.html) 'web.dart';
        part 'line.dart';
        part 'cart.g.dart';
        === app/lib/io.dart
        === app/lib/web.dart
        === app/lib/line.dart
        part of shop.cart;
        """,
        """
        app/lib/cart.dart:1 external dart:io
        app/lib/cart.dart:2 external package:http/http.dart
        app/lib/cart.dart:3 import cash/lib/money.dart [Coin]
        app/lib/cart.dart:4 unresolved package:shop/gone.dart
        app/lib/cart.dart:5 import app/lib/io.dart reexport
        app/lib/cart.dart:5 import app/lib/web.dart reexport
        app/lib/cart.dart:6 import app/lib/line.dart reexport
        app/lib/cart.dart:7 external cart.g.dart
        app/lib/line.dart:1 import app/lib/cart.dart
        """,
    )


def test_a_name_passes_through_exports_and_parts_but_not_imports(open_repo):
    files = """
        === coin.dart
        class Coin { Coin({this.worth}); Coin.rare(); final int? worth; }
        === barrel.dart
        export 'coin.dart';
        === library.dart
        import 'barrel.dart';
        part 'part.dart';
        === part.dart
        part of 'library.dart';
        final a = Coin(worth: 1);
        === outside.dart
        import 'library.dart';
        final b = Coin(worth: worth);
        === hiding.dart
        import 'barrel.dart' hide Coin;
        final c = Coin(worth: 2);
        """
    repo = open_repo(split_files(files))
    assert [use.path for use in repo.references("Coin.worth", seconds=0).references] == ["coin.dart", "part.dart"]
    assert not repo.references("Coin.rare", seconds=0).references


def test_a_local_name_is_no_use_of_the_function(open_repo):
    code = """
        void save() {}
        void a(save) => save();
        void b() { for (var save in []) save(); }
        void c() { try {} catch (save) { save(); } }
        void d() { final [save] = []; save(); }
        void e() => f(save: .save);
        void g() => f(save);
        """
    found = open_repo({"a.dart": code}).references("save", seconds=0).references
    assert [use.symbol for use in found] == ["g"]
