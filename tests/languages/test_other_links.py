from languages.workspaces import check_links


def test_go_links_to_the_files_that_define_the_names_used():
    check_links(
        """
        === go.mod
        module example.com/shop
        === main.go
        package main
        import (
            "fmt"
            "example.com/shop/v2db"
            _ "example.com/shop/plugins"
            "example.com/shop/gone"
        )
        func main() { var s db.Store; s.Save(); fmt.Println(helper()); limit := 1; _ = T{other: limit} }
        === helper.go
        package main
        func helper() int { return 1 }
        === unused.go
        package main
        var limit, other = 1, 2
        === v2db/store.go
        package db
        type Store struct{}
        === v2db/save.go
        package db
        func (s *Store) Save() {}
        === v2db/other.go
        package db
        func Open() {}
        === plugins/a.go
        package plugins
        === plugins/a_test.go
        package plugins
        """,
        """
        main.go:3 external fmt
        main.go:4 import v2db/store.go [Store]
        main.go:5 import plugins/a.go
        main.go:6 unresolved example.com/shop/gone
        main.go:8 use helper.go [helper]
        v2db/save.go:2 use v2db/store.go [Store]
        """,
    )


def test_go_sees_other_modules_only_through_work_or_replace():
    check_links(
        """
        === go.work
        use (
            ./app
            ./a
        )
        === app/go.mod
        module x.io/app
        require (
            x.io/a v1.0.0
            x.io/b v1.0.0
            x.io/c v1.0.0
        )
        replace x.io/b => ../b
        === app/main.go
        package main
        import "x.io/a"
        import "x.io/b"
        import "x.io/c"
        === a/go.mod
        module x.io/a
        === a/a.go
        package a
        === b/go.mod
        module x.io/b
        === b/b.go
        package b
        === c/go.mod
        module x.io/c
        === c/c.go
        package c
        """,
        """
        app/main.go:2 import a/a.go
        app/main.go:3 import b/b.go
        app/main.go:4 external x.io/c
        """,
    )


def test_rust_walks_modules_and_workspace_crates():
    check_links(
        """
        === Cargo.toml
        workspace.dependencies.shop-core.path = "core"
        === core/Cargo.toml
        package.name = "shop-core"
        === core/src/lib.rs
        pub mod db;
        #[path = "sys/unix.rs"]
        mod sys;
        mod gone;
        pub use db::{pool::Pool, open};
        === core/src/db.rs
        pub mod pool;
        mod tests { use super::*; use crate::sys; fn f() { sys::now(); } }
        === core/src/db/pool.rs
        use super::open;
        use std::io;
        === core/src/sys/unix.rs
        === app/Cargo.toml
        dependencies.shop-core.workspace = true
        === app/src/main.rs
        use shop_core::Pool;
        fn main() { shop_core::db::open(); }
        """,
        """
        core/src/lib.rs:1 mod core/src/db.rs
        core/src/lib.rs:3 mod core/src/sys/unix.rs
        core/src/lib.rs:4 unresolved gone
        core/src/lib.rs:5 import core/src/db.rs [open] reexport
        core/src/lib.rs:5 import core/src/db/pool.rs [Pool] reexport
        core/src/db.rs:1 mod core/src/db/pool.rs
        core/src/db.rs:2 import core/src/sys/unix.rs
        core/src/db.rs:2 use core/src/sys/unix.rs [now]
        core/src/db/pool.rs:1 import core/src/db.rs [open]
        core/src/db/pool.rs:2 external std
        app/src/main.rs:1 import core/src/lib.rs [Pool]
        app/src/main.rs:2 use core/src/db.rs [open]
        """,
    )


def test_java_kotlin_and_scala_share_packages():
    check_links(
        """
        === src/a/Main.java
        package a;
        import static b.Util.help;
        import c.*;
        import java.util.List;
        class Main { Near n; Far f; List<String> l; d.Full x; /* Unused */ }
        === src/a/Near.java
        package a;
        class Near {}
        === src/a/List.java
        package a;
        class List {}
        === src/b/Util.java
        package b;
        public class Util {}
        === src/c/models.kt
        package c
        import b.Util as U
        class Far
        fun make() = greet()
        === src/c/Unused.kt
        package c
        class Unused
        fun greet() = 1
        === src/d/Full.scala
        package d
        import a.{Near => N, Gone}
        import c._
        class Full extends Far
        """,
        """
        src/a/Main.java:2 import src/b/Util.java [Util]
        src/a/Main.java:3 import src/c/models.kt [Far]
        src/a/Main.java:4 external java.util.List
        src/a/Main.java:5 use src/d/Full.scala [Full]
        src/a/Main.java:5 use src/a/Near.java [Near]
        src/c/models.kt:2 import src/b/Util.java [Util]
        src/c/models.kt:4 use src/c/Unused.kt [greet]
        src/d/Full.scala:2 unresolved a.Gone
        src/d/Full.scala:2 import src/a/Near.java [Near]
        src/d/Full.scala:3 import src/c/models.kt [Far]
        """,
    )


def test_a_kotlin_extension_counts_only_through_an_import():
    check_links(
        """
        === a/main.kt
        package a
        import b.*
        import c.Job
        fun main() = "x".shout().near()
        === a/near.kt
        package a
        fun Int.near() = 1
        === b/text.kt
        package b
        fun String.shout() = this
        === c/job.kt
        package c
        typealias Job = kotlinx.Job
        """,
        """
        a/main.kt:2 import b/text.kt [shout]
        a/main.kt:3 import c/job.kt [Job]
        """,
    )


def test_csharp_follows_namespaces_within_referenced_projects():
    check_links(
        r"""
        === App/App.csproj
        <Project><ItemGroup><ProjectReference Include="..\Core\Core.csproj" /></ItemGroup></Project>
        === App/Program.cs
        using System;
        using Shop.Core;
        namespace Shop.App;
        class Program { [Audit] Order o; Hidden h; string Name { get; } int N() => Name.Length + Db.Count(); }
        === App/Name.cs
        namespace Shop.App { class Name {} class AuditAttribute {} }
        === Core/Core.csproj
        === Core/Order.cs
        namespace Shop.Core { class Order {} }
        === Core/Db.cs
        namespace Shop.Core { partial class Db {} }
        === Core/Db.Count.cs
        namespace Shop.Core { partial class Db { static int Count() => 1; } }
        === Other/Other.csproj
        === Other/Hidden.cs
        namespace Shop.Core { class Hidden {} }
        """,
        """
        App/Program.cs:1 external System
        App/Program.cs:2 import Core/Db.Count.cs [Count]
        App/Program.cs:2 import Core/Order.cs [Order]
        App/Program.cs:4 use App/Name.cs [AuditAttribute]
        """,
    )


def test_c_includes_never_take_a_system_header_for_its_namesake():
    check_links(
        """
        === src/unix/a.c
        #include "internal.h"
        #include <uv/errno.h>
        #include <errno.h>
        #ifdef X
        # include "common.h"
        #endif
        #include "config.h"
        #include "gtest/gtest.h"
        === src/unix/internal.h
        === src/win/internal.h
        === src/common.h
        === include/uv/errno.h
        """,
        """
        src/unix/a.c:1 import src/unix/internal.h
        src/unix/a.c:2 import include/uv/errno.h
        src/unix/a.c:3 external errno.h
        src/unix/a.c:5 import src/common.h
        src/unix/a.c:7 unresolved config.h
        src/unix/a.c:8 external gtest/gtest.h
        """,
    )


def test_php_follows_psr_4_and_the_own_namespace():
    check_links(
        r"""
        === composer.json
        {"autoload": {"psr-4": {"App\\": "src/"}}}
        === src/Http/Home.php
        <?php
        namespace App\Http;
        use App\Models\{User, Gone};
        use Psr\Log\Logger;
        require __DIR__ . '/../boot.php';
        class Home extends Base { function f(User $u) { return new \Exception(); } }
        === src/Http/Base.php
        <?php namespace App\Http; class Base {}
        === src/Models/User.php
        <?php namespace App\Models; class User {}
        === src/Http/stubs/User.php
        <?php namespace App\Models; class User {}
        === src/boot.php
        """,
        r"""
        src/Http/Home.php:3 unresolved App\Models\Gone
        src/Http/Home.php:3 import src/Models/User.php [User]
        src/Http/Home.php:4 external Psr\Log\Logger
        src/Http/Home.php:5 import src/boot.php
        src/Http/Home.php:6 use src/Http/Base.php [Base]
        """,
    )


def test_ruby_follows_requires_and_autoloaded_constants():
    check_links(
        """
        === lib/shop.rb
        require "json"
        require_relative "shop/cart"
        module Shop
          autoload :Tax, "shop/tax"
        end
        === lib/shop/cart.rb
        module Shop
          class Cart
            def total = Tax.of(LineItem.all) + String.new.size
          end
        end
        === lib/shop/tax.rb
        class Shop::Tax; end
        === lib/core_ext/string.rb
        class String; end
        === app/models/line_item.rb
        class LineItem; end
        """,
        """
        lib/shop.rb:1 external json
        lib/shop.rb:2 import lib/shop/cart.rb
        lib/shop.rb:4 import lib/shop/tax.rb
        lib/shop/cart.rb:3 use app/models/line_item.rb [LineItem]
        lib/shop/cart.rb:3 use lib/shop/tax.rb [Tax]
        """,
    )


def test_swift_sees_its_own_target_and_those_it_imports():
    check_links(
        """
        === Package.swift
        let p = Package(name: "P", targets: [.target(name: "Core", dependencies: [.product(name: "X")], path: "core")])
        === core/Order.swift
        public struct Order {}
        === Sources/App/main.swift
        import Foundation
        import Core
        let all = (Order(), Cart(), Hidden())
        === Sources/App/Cart.swift
        struct Cart {}
        === Sources/Other/Hidden.swift
        struct Hidden {}
        """,
        """
        Sources/App/main.swift:1 external Foundation
        Sources/App/main.swift:2 import core/Order.swift [Order]
        Sources/App/main.swift:3 use Sources/App/Cart.swift [Cart]
        """,
    )


def test_lua_names_start_at_the_lua_folder():
    check_links(
        """
        === lua/shop/init.lua
        local cart = require "shop.cart"
        local ok = pcall(require, "telescope")
        require("shop.gone")
        require("shop." .. name)
        === lua/shop/cart.lua
        require("shop")
        === lua/shop/telescope.lua
        """,
        """
        lua/shop/init.lua:1 import lua/shop/cart.lua
        lua/shop/init.lua:2 external telescope
        lua/shop/init.lua:3 unresolved shop.gone
        lua/shop/cart.lua:1 import lua/shop/init.lua
        """,
    )


def test_elixir_expands_aliases():
    check_links(
        """
        === lib/web.ex
        defmodule Shop.Web do
          use GenServer
          alias Shop.{Cart, Gone}
          def f, do: Cart.Item.new(Shop.Tax.rate(), Enum.count([]))
        end
        === lib/cart.ex
        defmodule Shop.Cart do
        end
        === lib/item.ex
        defmodule Shop.Cart.Item do
        end
        === lib/tax.ex
        defmodule Shop.Tax do
        end
        """,
        """
        lib/web.ex:2 external GenServer
        lib/web.ex:3 import lib/cart.ex
        lib/web.ex:3 unresolved Shop.Gone
        lib/web.ex:4 use lib/item.ex
        lib/web.ex:4 use lib/tax.ex
        """,
    )


def test_bash_sources_files_from_a_computed_folder():
    check_links(
        """
        === bin/run.sh
        source "$(dirname "$0")/../lib/log.sh"
        . "${ROOT}/lib/net.sh"
        source /etc/profile
        source "$CONFIG"
        === lib/log.sh
        === lib/net.sh
        """,
        """
        bin/run.sh:1 import lib/log.sh
        bin/run.sh:2 import lib/net.sh
        bin/run.sh:3 external /etc/profile
        bin/run.sh:4 unresolved $CONFIG
        """,
    )


def test_documents_link_to_files():
    check_links(
        """
        === docs/a.md
        [code](../src/my%20app.py#L3), [web](https://example.com/a.md), [top](#top) and `[not](b.rst)`.
        ```
        [not](b.rst)
        ```
        [gone](gone.md)
        [ref]: /docs/b.rst
        === docs/b.rst
        See :doc:`the guide <c>`.

        .. toctree::

           a
        === docs/c.rst
        === docs/d.adoc
        include::a.md[]
        === src/my app.py
        """,
        """
        docs/a.md:1 link src/my app.py
        docs/a.md:5 unresolved gone.md
        docs/a.md:6 link docs/b.rst
        docs/b.rst:1 link docs/c.rst
        docs/b.rst:5 link docs/a.md
        docs/d.adoc:1 link docs/a.md
        """,
    )


def test_rust_follows_a_crate_that_the_workspace_renames():
    check_links(
        """
        === Cargo.toml
        workspace.dependencies.engine = { package = "acme-core", path = "core" }
        === core/Cargo.toml
        package.name = "acme-core"
        === core/src/lib.rs
        === app/Cargo.toml
        dependencies.engine.workspace = true
        === app/src/main.rs
        use engine::start;
        """,
        "app/src/main.rs:1 import core/src/lib.rs [start]",
    )


def test_rust_macros_need_no_path():
    check_links(
        """
        === Cargo.toml
        package.name = "post"
        === src/lib.rs
        #[macro_use]
        mod macros;
        mod label;
        === src/macros.rs
        macro_rules! grams { () => {} }
        === src/label.rs
        fn text() { format!("{}", grams!()); }
        """,
        """
        src/lib.rs:2 mod src/macros.rs
        src/lib.rs:3 mod src/label.rs
        src/label.rs:1 use src/macros.rs [grams]
        """,
    )


def test_cpp_modules_and_their_partitions():
    check_links(
        """
        === geo.cppm
        export module geo;
        export import :shapes;
        import std;
        === shapes.ixx
        export module geo:shapes;
        === geo.cpp
        module geo;
        import "old.h";
        === old.h
        """,
        """
        geo.cppm:2 import shapes.ixx reexport
        geo.cppm:3 external std
        geo.cpp:1 import geo.cppm
        geo.cpp:2 import old.h
        """,
    )


def test_requires_that_start_at_the_files_own_place():
    check_links(
        """
        === bin/a.rb
        require File.join(__dir__, "..", "lib", "x")
        require File.dirname(__FILE__) + "/../lib/x"
        require "#{__dir__}/../lib/x"
        require File.expand_path("../../lib/x", __FILE__)
        require File.expand_path("lib/x", File.dirname(__dir__))
        require File.join(__dir__, name)
        === lib/x.rb
        === bin/a.php
        <?php require dirname(dirname(__FILE__)) . "/lib/x.php";
        require_once(__DIR__ . DIRECTORY_SEPARATOR . ".." . "/lib/x.php");
        include realpath(dirname(__FILE__, 2) . '/lib/x.php');
        include ROOT . "/lib/x.php";
        include __DIR__ . "/$name.php";
        === lib/x.php
        """,
        """
        bin/a.rb:1 import lib/x.rb
        bin/a.rb:2 import lib/x.rb
        bin/a.rb:3 import lib/x.rb
        bin/a.rb:4 import lib/x.rb
        bin/a.rb:5 import lib/x.rb
        bin/a.rb:6 unresolved File.join(__dir__, name)
        bin/a.php:1 import lib/x.php
        bin/a.php:2 import lib/x.php
        bin/a.php:3 import lib/x.php
        bin/a.php:4 import lib/x.php
        bin/a.php:5 unresolved __DIR__ . "/$name.php"
        """,
    )


def test_a_ruby_constant_leads_to_the_only_file_that_makes_it():
    check_links(
        """
        === lib/values.rb
        Point = Struct.new(:x)
        class Plain; end
        === config/initializers/redis.rb
        === config/initializers/fixes.rb
        class Redis; end
        === lib/plot.rb
        Point.new
        Plain.new
        Redis.new
        """,
        "lib/plot.rb:1 use lib/values.rb [Plain Point]",
    )


def test_java_sees_a_kotlin_files_functions_in_a_class():
    check_links(
        """
        === util/dates.kt
        package util
        fun today() = 1
        === util/Text.kt
        @file:JvmName("Texts")
        package util
        fun trim() = 1
        === util/Near.java
        package util;
        class Near { int a = DatesKt.today(); }
        === app/Main.java
        package app;
        import util.DatesKt;
        import static util.Texts.trim;
        """,
        """
        util/Near.java:2 use util/dates.kt
        app/Main.java:2 import util/dates.kt
        app/Main.java:3 import util/Text.kt
        """,
    )


def test_protocol_buffers_import_from_any_root():
    check_links(
        """
        === proto/shop/order.proto
        import public "shop/item.proto";
        import "google/protobuf/any.proto";
        // import "shop/item.proto";
        === proto/shop/item.proto
        """,
        """
        proto/shop/order.proto:1 import proto/shop/item.proto
        proto/shop/order.proto:2 external google/protobuf/any.proto
        """,
    )
