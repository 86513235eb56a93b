"""Order and Draft both have a `save`. The lines that end in "ours" call Order's, and no others do."""

import pytest

from languages.workspaces import split_files

RECEIVERS = {
    "python": """
        === shop.py
        class Order:
            def save(self): ...
            @property
            def draft(self) -> "Draft": ...
            def again(self): self.save()  # ours
        class Draft:
            def save(self): ...
            def order(self): return Order()
        class Rush(Order): ...
        === use.py
        import json, shop
        from shop import Draft, Order, Rush
        class Till:
            def __init__(self, order: Order | None = None):
                self.order, self.draft = order, Draft()
            def ring(self, orders: list[Order], by_id: dict[int, Draft]):
                self.order.save()  # ours
                self.draft.save()
                self.order.draft.save()
                self.draft.order().save()  # ours
                [each.save() for each in orders]  # ours
                by_id[1].save()
                shop.Rush().save()  # ours
                json.save()
                x = Draft()
                x.save()
                x = Order()
                x.save()  # ours
        """,
    "dart": """
        === lib/shop.dart
        class Order {
          Order();
          Order.rush();
          void save() {}
          Draft get draft => Draft();
          void again() => save(); // ours
        }
        class Draft { void save() {} }
        class Rush extends Order {}
        class Box<T> { late T item; void each(void Function(T) visit) {} }
        extension on Draft { Order get placed => Order(); }
        Future<Order> load<T>(int id) async => Order();
        === lib/use.dart
        import 'shop.dart';
        import 'shop.dart' as shop;
        final orderProvider = NotifierProvider<Draft, Order>(Draft.new);
        class Page { final Order order; Page(this.order); }
        class PageState extends State<Page> {
          final drafts = <Draft>[];
          void ring(Object any, Box<Order> box, Map<int, shop.Order>? byId) async {
            widget.order.save(); // ours
            widget.order.draft.save();
            drafts.first.placed.save(); // ours
            for (final order in drafts) order.save();
            byId![1]?.save(); // ours
            box.each((it) => it.save()); // ours
            (await load<int>(1)).save(); // ours
            const shop.Order.rush().save(); // ours
            Rush()..draft..save(); // ours
            context.read<Order>().save(); // ours
            context.read<Draft>().save();
            ref.watch(orderProvider).save(); // ours
            ref.read(orderProvider.notifier).save();
            if (any is Order) any.save(); // ours
            else if (any is Draft) any.save();
            if (any case Page(:final order)) order.save(); // ours
            switch (any) { case Draft order: order.save(); }
            var (one, two) = (Draft(), Order());
            one.save();
            print('${two.save()}'); // ours
          }
        }
        """,
    "typescript": """
        === shop.ts
        export class Order { save() {} }
        export class Draft { save() {} }
        export class Box<T> { constructor(public item: T) {} each(f: (item: T) => void) {} }
        export class Orders extends Box<Order> {}
        export function find<T>(type: new () => T): T extends Draft ? never : T {}
        export async function load(): Promise<Order> {}
        === use.ts
        import { Box, Draft, Order as Sale, Orders, find, load } from './shop'
        class Till {
          drafts = new Map<string, Draft>()
          constructor(private readonly order: Sale) {}
          async ring(box: Box<Draft>, all: Orders, { sale }: { sale: Sale }, list: Sale[]) {
            this.order.save() // ours
            this.drafts.get('a')!.save()
            box.item.save()
            find(Sale).save() // ours
            find(Draft).save()
            all.item.save() // ours
            all.each((each) => each.save()) // ours
            box.each((order) => order.save())
            sale.save() // ours
            for (const one of list) one.save() // ours
            const loaded = await load()
            loaded.save() // ours
          }
        }
        """,
    "go": """
        === go.mod
        module m
        === shop/shop.go
        package shop
        type Order struct{}
        type Draft struct{}
        type Rush struct{ *Order }
        func Load() (*Order, error) {}
        === shop/save.go
        package shop
        func (o *Order) save() {}
        func (d Draft) save() {}
        === shop/use.go
        package shop
        func ring(rush Rush, drafts map[string]Draft, all []*Order, it any) {
            rush.save() // ours
            order, ok := drafts["a"]
            order.save()
            loaded, err := Load()
            loaded.save() // ours
            for _, each := range all {
                each.save() // ours
            }
            switch v := it.(type) {
            case Draft:
                v.save()
            case *Order:
                v.save() // ours
            }
        }
        """,
    "java": """
        === a/Order.java
        package a;
        public class Order { public void save() {} public static Order of() {} }
        === a/Draft.java
        package a;
        public class Draft { public void save() {} }
        === b/Till.java
        package b;
        import a.*;
        import java.util.List;
        class Till extends Order {
          Draft order;
          void save(int times) {}
          <T extends Order> void ring(T sale, List<Order> all, Object it) {
            order.save();
            save(); // ours
            save(2);
            sale.save(); // ours
            all.get(0).save(); // ours
            all.forEach(each -> each.save()); // ours
            var made = Order.of();
            made.save(); // ours
            if (it instanceof Draft draft) draft.save();
          }
        }
        """,
    "csharp": """
        === Shop.cs
        namespace Shop;
        public partial class Order { public Draft Draft { get; } }
        public class Draft { public void save() {} public Task<Order> Finish() {} }
        === Saving.cs
        namespace Shop;
        public partial class Order { public void save() {} }
        === Till.cs
        using Shop;
        class Till(Order sale) {
          async void Ring(List<Draft> orders) {
            sale?.save(); // ours
            sale.Draft.save();
            foreach (var order in orders) order.save();
            (await sale.Draft.Finish()).save(); // ours
          }
        }
        """,
    "rust": """
        === Cargo.toml
        [package]
        name = "m"
        === src/lib.rs
        mod saving;
        mod till;
        pub struct Order;
        pub struct Draft;
        pub enum Paper { Sale(Order), Note(Draft) }
        === src/saving.rs
        use crate::{Draft, Order};
        impl Order { pub fn save(&self) {} pub fn load() -> Result<Self, ()> {} }
        impl Draft { pub fn save(&self) {} }
        === src/till.rs
        use crate::{Draft, Order, Paper};
        fn ring(order: Option<Box<Draft>>, paper: &Paper) {
            if let Some(order) = order { order.save() }
            Order::load()?.save(); // ours
            assert!(crate::Order::load().unwrap().save()); // ours
            check!(|order: Draft| order.save());
            match paper {
                Paper::Sale(it) => it.save(), // ours
                Paper::Note(it) => it.save(),
            }
        }
        """,
    "kotlin": """
        === Shop.kt
        package shop
        class Order {
            fun save() {}
        }
        class Draft(val sale: Order) {
            fun save() {}
        }
        === Till.kt
        package shop
        fun ring(order: Draft, all: List<Order>) {
            order.save()
            order.sale.save() // ours
            all.forEach { it.save() } // ours
            val made = Order()
            made.save() // ours
        }
        """,
    "scala": """
        === Shop.scala
        package shop
        class Order { def save() = () }
        class Draft {
          def save() = ()
          def sale: Order = ???
        }
        === Till.scala
        package shop
        object Till {
          def ring(order: Draft) = {
            order.save()
            order.sale.save() // ours
            val made = new Order()
            made.save() // ours
          }
        }
        """,
    "swift": """
        === Shop.swift
        struct Order {}
        extension Order { func save() {} }
        struct Draft {
          var sale: Order?
          func save() {}
        }
        === Till.swift
        func ring(order: Draft) {
          order.save()
          guard let sale = order.sale else { return }
          sale.save() // ours
          Order().save() // ours
        }
        """,
    "cpp": """
        === shop.hpp
        namespace shop {
        struct Order { void save(); void again(); };
        struct Draft { void save(); Order* sale; };
        }
        === shop.cpp
        #include "shop.hpp"
        namespace shop {
        void Order::save() {}
        void Order::again() { save(); } // ours
        }
        === till.cpp
        #include "shop.hpp"
        using namespace shop;
        void ring(const Draft& order, std::unique_ptr<shop::Order> kept) {
          order.save();
          order.sale->save(); // ours
          kept->save(); // ours
        }
        """,
    "php": """
        === Shop.php
        <?php
        namespace Shop;
        class Order { function save() {} }
        class Draft { function save() {} static function finish(): Order {} }
        === Till.php
        <?php
        use Shop\\Draft;
        class Till {
          function __construct(private Draft $order, private \\Shop\\Order $sale) {}
          function ring() {
            $this->order->save();
            $this->sale->save(); // ours
            $done = Draft::finish();
            $done->save(); // ours
          }
        }
        """,
    "ruby": """
        === shop.rb
        class Order
          def save; end
        end
        class Draft
          def save; end
        end
        === till.rb
        class Till < Order
          def initialize
            @order = Draft.new
          end
          def ring
            @order.save
            save # ours
            sale = Order.new
            sale.save # ours
          end
        end
        """,
    "lua": """
        === order.lua
        local Order = {}
        function Order:save() end
        function Order:again() self:save() end -- ours
        return Order
        === draft.lua
        local Draft = {}
        function Draft:save() end
        return Draft
        === till.lua
        local sale = require("order")
        local order = require("draft")
        sale:save() -- ours
        order:save()
        """,
}

# Here `save` is a function, and the other lines hold a local, a parameter, a keyword argument or a key of its name.
SCOPES = {
    "a.py": "def save(): ...\ndef f(save): save()\ndef g():\n    save = 1\n    return save, f(save=1)\n"
    "def h():\n    [save for save in []]\n    save()  # ours",
    "a.ts": "function save() {}\nfunction f({ save }) { save() }\nconst o = { save: 1 }\nfunction g() {\n"
    "  { const save = 1; save }\n  save() // ours\n}",
    "a.go": "package a\nfunc save() {}\nfunc f(save func()) { save() }\nfunc g() {\n"
    "\tif save := 1; save > 0 { _ = T{save: 1} }\n\tsave() // ours\n}",
    "a.rs": "fn save() {}\nfn f(save: u8) { g(|| save); }\nfn g() {\n    { let (save, _) = h(); save; }\n"
    "    T { save: 1 };\n    save(); // ours\n}",
    "a.c": "void save(void) {}\nvoid f(int save) { g(save); }\nvoid h(void (*save)(void)) { save(); }\nvoid g() {\n"
    "  { int *save = 0; g(save); }\n  save(); // ours\n}",
    "a.kt": "fun save() {}\nfun f(save: () -> Unit) { save() }\nfun g() {\n  f(save = {})\n  save() // ours\n}",
    "a.cs": "class A {\nvoid save() {}\nvoid F(Action save) { save(); }\nvoid G() {\n  F(save: null);\n"
    "  save(); // ours\n}\n}",
    "a.swift": "func save() {}\nfunc f(save: () -> Void) { save() }\nfunc g() {\n  f(save: {})\n  save() // ours\n}",
    "a.scala": "object A {\ndef save() = ()\ndef f(save: Int) = save\n"
    "def g() = {\n  f(save = 1)\n  save() // ours\n}\n}",
    "a.rb": "def save; end\ndef f(save) = save\ndef g\n  [].each { |save| save }\n  f(save: 1)\n  save # ours\nend",
    "a.php": "<?php\nfunction save() {}\nfunction g($save) {\n  $save();\n  g(save: 1);\n  save(); // ours\n}",
    "a.lua": "function save() end\nfunction f(save) save() end\nfunction g()\n  f({ save = 1 })\n  save() -- ours\nend",
    "a.sh": "save() { :; }\nf() {\n  echo save\n  save now # ours\n}",
}


def marked(files):
    return [line.strip() for text in files.values() for line in text.split("\n") if line.endswith("ours")]


@pytest.mark.parametrize("language", RECEIVERS)
def test_a_call_counts_for_the_method_of_its_receiver_alone(open_repo, language):
    files = split_files(RECEIVERS[language])
    found = open_repo(files).references("Order.save", seconds=0).references
    assert sorted(use.text for use in found) == sorted(marked(files))
    assert {use.confidence for use in found} == {"resolved"}


@pytest.mark.parametrize("path", SCOPES)
def test_a_local_name_is_no_use_of_the_function(open_repo, path):
    files = {path: SCOPES[path]}
    assert [use.text for use in open_repo(files).references("save", seconds=0).references] == marked(files)


def test_each_use_says_how_sure_it_is(open_repo):
    repo = open_repo(
        {
            "shop.py": "class Order:\n    def save(self): ...\nclass Draft:\n    def save(self): ...",
            "use.py": "from shop import Order\ndef f(order, it):\n    Order().save()\n    order.save()\n    it.save()",
        }
    )
    assert [use.confidence for use in repo.references("Order.save", seconds=0).references] == [
        "resolved",
        "likely",
        "possible",
    ]
    assert repo.references("Order.save", seconds=120).references[0].confidence == "confirmed"


def test_a_call_on_a_sibling_does_not_reach_an_override(open_repo):
    repo = open_repo(
        {
            "a.ts": """
                interface Store { keep(): void }
                class Sql implements Store { keep() {} }
                abstract class Disk implements Store {}
                function any(store: Store) { store.keep() }
                function disk(store: Disk) { store.keep() }
                """
        }
    )
    assert [(row.symbol, row.confidence) for row in repo.impact("Sql.keep").dependents] == [("any", "likely")]
    assert [(row.symbol, row.confidence) for row in repo.references("Sql.keep").references] == [("any", "likely")]


def test_types_that_refer_to_each_other_end(open_repo):
    chain = "".join(f"def f{number}():\n    return f{number + 1}() or f0()\n" for number in range(300))
    code = f"class A:\n    def keep_it(self): ...\na = b\nb = a\n{chain}a.keep_it()\nf0().keep_it()\nA().keep_it()"
    found = open_repo({"a.py": code}).references("keep_it", seconds=0).references
    assert [use.confidence for use in found] == ["likely", "likely", "resolved"]


def test_a_member_of_a_librarys_base_is_not_taken_for_an_unrelated_classes(open_repo):
    repo = open_repo(
        {
            "feed.py": "class Feed:\n    def get_object(self): ...\n    def items(self): self.get_object()",
            "api.py": "from library import ViewSet\nclass Api(ViewSet):\n    def archive(self): self.get_object()",
        }
    )
    assert [use.path for use in repo.references("Feed.get_object", seconds=0).references] == ["feed.py"]
