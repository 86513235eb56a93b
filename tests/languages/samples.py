"""For each language: some code, and every symbol in it as `first line-last line kind name: signature`."""

from textwrap import dedent

_SAMPLES = {
    "sql": (
        """
        -- CREATE TABLE commented (x int);
        CREATE TABLE IF NOT EXISTS public."users" (
            id serial PRIMARY KEY,
            `key` varchar(9) DEFAULT 'a, (b',
            [price] numeric(8, 2),
            CONSTRAINT one UNIQUE (id), KEY by_key (`key`)
        );
        alter table only users add column if not exists email text, add constraint c check (1),
            add age int;
        ALTER TABLE users RENAME COLUMN age TO years;
        ALTER TABLE users RENAME TO people;
        CREATE UNIQUE INDEX CONCURRENTLY by_email ON users (email);
        CREATE INDEX ON users (id);
        CREATE OR REPLACE FUNCTION touch() RETURNS trigger AS $$
        BEGIN CREATE TABLE inner (x int); END;
        $$ LANGUAGE plpgsql;
        DO $$ BEGIN CREATE TYPE mood AS ENUM ('sad'); END $$;
        CREATE MATERIALIZED VIEW adults AS SELECT 1
        """,
        """
        2-7 struct users: CREATE TABLE IF NOT EXISTS public."users"
        3-3 property users.id: id serial PRIMARY KEY
        4-4 property users.key: `key` varchar(9) DEFAULT 'a, (b'
        5-5 property users.price: [price] numeric(8, 2)
        8-8 property users.email: add column if not exists email text
        9-9 property users.age: add age int
        10-10 property users.years: RENAME COLUMN age TO years
        11-11 struct people: ALTER TABLE users RENAME TO people
        12-12 variable by_email: CREATE UNIQUE INDEX CONCURRENTLY by_email ON users (email)
        14-16 function touch: CREATE OR REPLACE FUNCTION touch() RETURNS trigger AS $$
        17-17 type mood: CREATE TYPE mood AS ENUM ('sad')
        18-18 struct adults: CREATE MATERIALIZED VIEW adults AS SELECT 1
        """,
    ),
    "prisma": (
        """
        model User {
          id    Int    @id @default(autoincrement())
          model String @default("{")
          @@index([id])
        }
        enum Role {
          ADMIN
        }
        """,
        """
        1-5 struct User: model User
        2-2 property User.id: id Int @id @default(autoincrement())
        3-3 property User.model: model String @default("{")
        6-8 enum Role: enum Role
        7-7 constant Role.ADMIN: ADMIN
        """,
    ),
    "protobuf": (
        """
        message Order {
          option deprecated = true;
          repeated Item items = 1 [packed = true];
          map<string, int32> counts = 2;
          oneof payment { string card = 3; }
          enum State { OPEN = 0; }
        }
        service Shop {
          rpc Buy(Order) returns (stream Order) {}
          rpc Sell(Order) returns (Order);
        }
        """,
        """
        1-7 struct Order: message Order
        3-3 property Order.items: repeated Item items = 1 [packed = true]
        4-4 property Order.counts: map<string, int32> counts = 2
        5-5 property Order.card: string card = 3
        6-6 enum Order.State: enum State
        6-6 constant Order.State.OPEN: OPEN = 0
        8-11 interface Shop: service Shop
        9-9 method Shop.Buy: rpc Buy(Order) returns (stream Order) {}
        10-10 method Shop.Sell: rpc Sell(Order) returns (Order)
        """,
    ),
    "graphql": (
        """
        "type Quoted { x: Int }"
        type Book implements Node @key(fields: "id") {
          type: String! @deprecated(reason: "old")
          reviews(
            first: Int
          ): [Review]
        }
        extend type Query { book: Book }
        enum Genre { DRAMA, POETRY }
        union Result =
          | Book
        query Shelf($n: Int) {
          book { type }
        }
        """,
        """
        2-7 struct Book: type Book implements Node @key(fields: "id")
        3-3 property Book.type: type: String! @deprecated(reason: "old")
        4-6 method Book.reviews: reviews
        8-8 impl Query: extend type Query
        8-8 property Query.book: book: Book
        9-9 enum Genre: enum Genre
        9-9 constant Genre.DRAMA: DRAMA
        9-9 constant Genre.POETRY: POETRY
        10-11 type Result: union Result =
        12-14 function Shelf: query Shelf($n: Int)
        """,
    ),
    "terraform": (
        """
        resource "aws_s3_bucket" "access-logs" {
          url    = "https://${lookup(var.hosts, "a")}/{"
          policy = <<-EOT
            variable "quoted" {
          EOT
        }
        data "aws_ami" "base" {}
        variable "region" {}
        module "network" {}
        locals {
          tags = { team = "a" }
        }
        """,
        """
        1-6 struct aws_s3_bucket.access-logs: resource "aws_s3_bucket" "access-logs"
        7-7 struct data.aws_ami.base: data "aws_ami" "base"
        8-8 variable var.region: variable "region"
        9-9 module module.network: module "network"
        11-11 constant local.tags: tags = { team = "a" }
        """,
    ),
    "html": (
        """
        <script type="module" src="/src/main.ts"></script>
        <script>function boot() {}</script>
        """,
        """
        2-2 function boot: function boot()
        """,
    ),
    "python": (
        """
        LIMIT = 3
        a, b = 1, 2
        square = lambda x: x * x
        class Cart:
            size: int = 0
            def __init__(self):
                local = 1
            @overload
            def add(self, x: int): ...
            def add(self, x):  # any
                def check(): pass
        """,
        """
        1-1 constant LIMIT: LIMIT = 3
        2-2 variable a: a, b = 1, 2
        2-2 variable b: a, b = 1, 2
        3-3 function square: square = lambda x
        4-11 class Cart: class Cart
        5-5 property Cart.size: size: int = 0
        6-7 constructor Cart.__init__: def __init__(self)
        10-11 method Cart.add: def add(self, x)
        11-11 function Cart.add.check: def check()
        """,
    ),
    "javascript": (
        """
        const fs = require("fs");
        export const LIMIT = 3;
        const square = (x) => { const local = 1; };
        exports.load = function () {};
        Cart.prototype.add = function add(item) {};
        const api = { get: () => 1, put() {} };
        export default class Cart { #size = 0; constructor() {} onClick = () => {}; }
        describe("a cart", () => {
          it.only(`starts empty`, async () => {});
        });
        """,
        """
        2-2 constant LIMIT: export const LIMIT = 3
        3-3 function square: const square = (x) =>
        4-4 function load: exports.load = function ()
        5-5 method Cart.add: Cart.prototype.add = function add(item)
        6-6 constant api: const api = { get: () => 1, put() {} }
        6-6 function api.get: get: () =>
        6-6 method api.put: put()
        7-7 class Cart: export default class Cart
        7-7 property Cart.#size: #size = 0
        7-7 constructor Cart.constructor: constructor()
        7-7 method Cart.onClick: onClick = () =>
        8-10 test a cart: describe("a cart")
        9-9 test a cart.starts empty: it.only(`starts empty`)
        """,
    ),
    "typescript": (
        """
        export function parse(x: string): A;
        export function parse(x: unknown): A { return x; }
        export interface A { id: number; save(): void }
        type Id = string;
        enum Color { Red }
        namespace Shop { export const rate = 1; }
        abstract class Base {
          @Input()
          name = "";
          @Log()
          run<T>(x: T) {}
          abstract stop(): void;
        }
        """,
        """
        2-2 function parse: export function parse(x: unknown): A
        3-3 interface A: export interface A
        3-3 property A.id: id: number
        3-3 method A.save: save(): void
        4-4 type Id: type Id = string
        5-5 enum Color: enum Color
        5-5 constant Color.Red: Red
        6-6 module Shop: namespace Shop
        6-6 constant Shop.rate: export const rate = 1
        7-13 class Base: abstract class Base
        8-9 property Base.name: name = ""
        10-11 method Base.run: run<T>(x: T)
        12-12 method Base.stop: abstract stop(): void
        """,
    ),
    "tsx": (
        """
        export const Button = ({ label }: Props) => <b>{label}</b>;
        export default function () { return <Button />; }
        """,
        """
        1-1 function Button: export const Button = ({ label }: Props) =>
        2-2 function default: export default function ()
        """,
    ),
    "vue": (
        """
        <template><p>function no() {}</p></template>
        <!-- <script>function old() {}</script> -->
        <script setup lang="ts" generic="T extends A<B>">
        function save(): void {}
        </script>
        """,
        """
        4-4 function save: function save(): void
        """,
    ),
    "svelte": (
        """
        <script>
          export let name;
          const greet = () => name;
        </script>
        <h1>{name}</h1>
        """,
        """
        2-2 variable name: export let name
        3-3 function greet: const greet = () =>
        """,
    ),
    "astro": (
        """
        ---
        const title: string = "<script>";
        ---
        <p>function no() {}</p>
        <script>function toggle() {}</script>
        """,
        """
        5-5 function toggle: function toggle()
        """,
    ),
    "go": (
        """
        package shop
        const (
            Small = iota
            Large
        )
        var ErrGone, _ = errors.New("gone"), 1
        type Cart[T any] struct { size int }
        type Saver interface { Save() error }
        type ID = string
        func (c *Cart[T]) Add(x T) { var local int }
        func New() {}
        """,
        """
        3-3 constant Small: Small = iota
        4-4 constant Large: Large
        6-6 variable ErrGone: var ErrGone, _ = errors.New("gone"), 1
        7-7 struct Cart: type Cart[T any] struct { size int }
        7-7 property Cart.size: size int
        8-8 interface Saver: type Saver interface { Save() error }
        8-8 method Saver.Save: Save() error
        9-9 type ID: type ID = string
        10-10 method Cart.Add: func (c *Cart[T]) Add(x T)
        11-11 function New: func New()
        """,
    ),
    "rust": (
        """
        const LIMIT: u8 = 3;
        #[derive(Debug)]
        pub struct Cart<T> { size: T }
        enum Size { Small }
        trait Save { fn save(&self); }
        impl<T> Save for shop::Cart<T> { fn save(&self) { let local = 1; } }
        impl Cart { pub fn new() -> Self {} }
        macro_rules! total { () => {} }
        cfg_net! {
            mod net { fn dial() {} }
        }
        """,
        """
        1-1 constant LIMIT: const LIMIT: u8 = 3
        2-3 struct Cart: pub struct Cart<T>
        3-3 property Cart.size: size: T
        4-4 enum Size: enum Size
        4-4 constant Size.Small: Small
        5-5 interface Save: trait Save
        5-5 method Save.save: fn save(&self)
        6-6 impl Cart: impl<T> Save for shop::Cart<T>
        6-6 method Cart.save: fn save(&self)
        7-7 impl Cart: impl Cart
        7-7 constructor Cart.new: pub fn new() -> Self
        8-8 macro total: macro_rules! total { () => {} }
        10-10 module net: mod net
        10-10 function net.dial: fn dial()
        """,
    ),
    "java": (
        """
        @Entity
        public class Cart<T> {
          static final int LIMIT = 3;
          private int size;
          Cart() { int local; }
          @Override
          public String toString() { return ""; }
          enum Size { SMALL }
          record Line(int count) {}
          interface Saver { void save(); }
        }
        """,
        """
        1-11 class Cart: public class Cart<T>
        3-3 constant Cart.LIMIT: static final int LIMIT = 3
        4-4 property Cart.size: private int size
        5-5 constructor Cart.Cart: Cart()
        6-7 method Cart.toString: public String toString()
        8-8 enum Cart.Size: enum Size
        8-8 constant Cart.Size.SMALL: SMALL
        9-9 class Cart.Line: record Line(int count)
        9-9 property Cart.Line.count: int count
        10-10 interface Cart.Saver: interface Saver
        10-10 method Cart.Saver.save: void save()
        """,
    ),
    "kotlin": (
        """
        const val LIMIT = 3
        @Table("carts")
        data class Cart(val size: Int, other: Int) {
            constructor() : this(0, 0)
            companion object { const val EMPTY = 0 }
            fun add() { val local = 1 }
        }
        interface Saver { fun save() }
        enum class Size { SMALL }
        fun <T> List<T>.second(): T = this[1]
        typealias Id = String
        """,
        """
        1-1 constant LIMIT: const val LIMIT = 3
        2-7 class Cart: data class Cart(val size: Int, other: Int)
        3-3 property Cart.size: val size: Int
        4-4 constructor Cart.constructor: constructor() : this(0, 0)
        5-5 constant Cart.EMPTY: const val EMPTY = 0
        6-6 method Cart.add: fun add()
        8-8 interface Saver: interface Saver
        8-8 method Saver.save: fun save()
        9-9 enum Size: enum class Size
        9-9 constant Size.SMALL: SMALL
        10-10 function second: fun <T> List<T>.second(): T
        11-11 type Id: typealias Id = String
        """,
    ),
    "scala": (
        """
        case class Cart(size: Int) {
          val empty = size == 0
          def add(x: Int): Cart = { val local = 1; this }
        }
        trait Saver { def save(): Unit }
        object Cart { type Id = String }
        class CartSuite extends Suite {
          test("starts empty") { check() }
        }
        """,
        """
        1-4 class Cart: case class Cart(size: Int)
        2-2 property Cart.empty: val empty = size == 0
        3-3 method Cart.add: def add(x: Int): Cart
        5-5 interface Saver: trait Saver
        5-5 method Saver.save: def save(): Unit
        6-6 class Cart: object Cart
        6-6 type Cart.Id: type Id = String
        7-9 class CartSuite: class CartSuite extends Suite
        8-8 test CartSuite.starts empty: test("starts empty")
        """,
    ),
    "c": (
        """
        #ifndef CART_H
        #define CART_H
        #define MAX(a, b) ((a) > (b) ? (a) : (b))
        typedef struct { int size; void (*on_add)(int); } cart_t;
        enum size { SMALL };
        static int count = 0;
        static char *name(void);
        CART_EXTERN int cart_open(cart_t *cart);
        static char *
        name(void) { int local; }
        UNUSED(static void reset(int x)) {}
        #ifdef _WIN32
        int WINAPI start(int x) {
        #else
        int start(void) {
        #endif
        }
        TEST_IMPL(starts_empty) { return 0; }
        #endif
        """,
        """
        3-3 macro MAX: #define MAX(a, b)
        4-4 struct cart_t: typedef struct {…} cart_t
        4-4 property cart_t.size: int size
        4-4 property cart_t.on_add: void (*on_add)(int)
        5-5 enum size: enum size
        5-5 constant size.SMALL: SMALL
        6-6 variable count: static int count = 0
        8-8 function cart_open: int cart_open(cart_t *cart)
        9-10 function name: static char * name(void)
        11-11 function reset: static void reset(int x)
        13-17 function start: int start(int x)
        18-18 test starts_empty: TEST_IMPL(starts_empty)
        """,
    ),
    "cpp": (
        """
        FMT_BEGIN_NAMESPACE
        namespace shop {
        template <typename T, FMT_ENABLE_IF(is_item<T>::value)>
        class FMT_API cart {
         public:
          FMT_CONSTEXPR cart() {}
          ~cart();
          void add(T item);
          FMT_CONSTEXPR auto operator[](int i) const -> T& { return items_[i]; }
          explicit operator bool() const { return true; }
         private:
          T* items_;
        };
        template <typename T> void cart<T>::add(T item) { int local; }
        using id = int;
        }
        TEST(cart, starts_empty) {}
        """,
        """
        2-16 module shop: namespace shop
        3-13 class shop.cart: template <typename T > class cart
        6-6 constructor shop.cart.cart: cart()
        7-7 method shop.cart.~cart: ~cart()
        9-9 method shop.cart.operator[]: auto operator[](int i) const -> T&
        10-10 method shop.cart.operator bool: explicit operator bool() const
        12-12 property shop.cart.items_: T* items_
        14-14 method shop.cart.add: template <typename T> void cart<T>::add(T item)
        15-15 type shop.id: using id = int
        17-17 test cart.starts_empty: TEST(cart, starts_empty)
        """,
    ),
    "csharp": (
        """
        namespace Shop;
        public class Cart
        {
            const int Limit = 3;
            public int Size { get; set; }
            public Cart() { var local = 1; }
            [Obsolete]
        #if NET8
            public void Add(Span<int> x)
        #else
            public void Add(int[] x)
        #endif
            { }
        }
        public record Line(int Count);
        """,
        """
        1-15 module Shop: namespace Shop
        2-14 class Shop.Cart: public class Cart
        4-4 constant Shop.Cart.Limit: const int Limit = 3
        5-5 property Shop.Cart.Size: public int Size
        6-6 constructor Shop.Cart.Cart: public Cart()
        7-13 method Shop.Cart.Add: public void Add(Span<int> x)
        15-15 class Shop.Line: public record Line(int Count)
        15-15 property Shop.Line.Count: int Count
        """,
    ),
    "ruby": (
        """
        module Shop
          class Billing::Cart < Base
            LIMIT = 3
            attr_reader :size, :owner
            def initialize(size = 0)
              local = 1
            end
            def self.empty? = true
          end
        end
        RSpec.describe Cart do
          it "starts empty" do
          end
        end
        """,
        """
        1-10 module Shop: module Shop
        2-9 class Shop.Billing.Cart: class Billing::Cart < Base
        3-3 constant Shop.Billing.Cart.LIMIT: LIMIT = 3
        4-4 property Shop.Billing.Cart.size: attr_reader :size, :owner
        4-4 property Shop.Billing.Cart.owner: attr_reader :size, :owner
        5-7 constructor Shop.Billing.Cart.initialize: def initialize(size = 0)
        8-8 method Shop.Billing.Cart.empty?: def self.empty?
        11-14 test Cart: RSpec.describe Cart
        12-13 test Cart.starts empty: it "starts empty"
        """,
    ),
    "php": (
        """
        <?php
        define('LIMIT', 3);
        #[Entity]
        final class Cart {
            const EMPTY = 0;
            private int $size = 0;
            public function __construct() { $local = 1; }
        }
        trait Saves { abstract function save(); }
        function total(Cart $cart): int {}
        """,
        """
        2-2 constant LIMIT: define('LIMIT', 3)
        3-8 class Cart: final class Cart
        5-5 constant Cart.EMPTY: const EMPTY = 0
        6-6 property Cart.size: private int $size = 0
        7-7 constructor Cart.__construct: public function __construct()
        9-9 interface Saves: trait Saves
        9-9 method Saves.save: abstract function save()
        10-10 function total: function total(Cart $cart): int
        """,
    ),
    "swift": (
        """
        let limit = 3
        @MainActor
        struct Cart {
            var size = 0
            init() { let local = 1 }
            static func == (a: Cart, b: Cart) -> Bool { true }
        }
        extension Shop.Cart: Saver { func save() {} }
        protocol Saver { func save() }
        enum Size { case small, large }
        """,
        """
        1-1 variable limit: let limit = 3
        2-7 struct Cart: struct Cart
        4-4 property Cart.size: var size = 0
        5-5 constructor Cart.init: init()
        6-6 method Cart.==: static func == (a: Cart, b: Cart) -> Bool
        8-8 impl Shop.Cart: extension Shop.Cart: Saver
        8-8 method Shop.Cart.save: func save()
        9-9 interface Saver: protocol Saver
        9-9 method Saver.save: func save()
        10-10 enum Size: enum Size
        10-10 constant Size.small: case small, large
        10-10 constant Size.large: case small, large
        """,
    ),
    "lua": (
        """
        local json = require("json")
        local M = { on_add = function() end }
        M.LIMIT = 3
        function M.new(size) local x = 1 end
        function M.Cart:add(item) end
        M.total = function(cart) end
        local function check() end
        it("starts empty", function() end)
        """,
        """
        2-2 variable M: local M = { on_add = function() end }
        2-2 function M.on_add: on_add = function()
        3-3 constant M.LIMIT: M.LIMIT = 3
        4-4 function M.new: function M.new(size)
        5-5 method M.Cart.add: function M.Cart:add(item)
        6-6 function M.total: M.total = function(cart)
        7-7 function check: local function check()
        8-8 test starts empty: it("starts empty")
        """,
    ),
    "dart": (
        """
        typedef Done = void Function(Cart cart);
        const limit = 3, other = 4;
        late final p.Store<int>? store;
        @immutable
        class Cart<T> extends Base with Priced {
          static final empty = Cart();
          final int size;
          Cart({this.size = 0}) : super() {
            var local = 1;
          }
          const factory Cart.of(int size) = _Cart;
          @override
          Future<T> pay<U>(List<U> coins) async {
            void count() {}
          }
          int get total => 1;
          bool operator ==(Object other) => false;
          void close();
        }
        mixin Priced on Base {}
        enum Size { small, large }
        extension Words on String {
          String shout() => this;
        }
        extension type Id(int value) {}
        void main() {
          group('cart', () {
            testWidgets('pays', (tester) async {});
            print('no test');
          });
        }
        """,
        """
        1-1 type Done: typedef Done = void Function(Cart cart)
        2-2 constant limit: const limit = 3
        2-2 constant other: const limit = 3, other = 4
        3-3 variable store: late final p.Store<int>? store
        4-19 class Cart: class Cart<T> extends Base with Priced
        6-6 property Cart.empty: static final empty = Cart()
        7-7 property Cart.size: final int size
        8-10 constructor Cart.Cart: Cart({this.size = 0})
        11-11 constructor Cart.of: const factory Cart.of(int size) = _Cart
        12-15 method Cart.pay: Future<T> pay<U>(List<U> coins)
        14-14 function Cart.pay.count: void count()
        16-16 method Cart.total: int get total
        17-17 method Cart.==: bool operator ==(Object other)
        18-18 method Cart.close: void close()
        20-20 interface Priced: mixin Priced on Base
        21-21 enum Size: enum Size
        21-21 constant Size.small: small
        21-21 constant Size.large: large
        22-24 impl String: extension Words on String
        23-23 method String.shout: String shout()
        25-25 class Id: extension type Id(int value)
        25-25 property Id.value: (int value)
        26-31 function main: void main()
        27-30 test main.cart: group('cart')
        28-28 test main.cart.pays: testWidgets('pays')
        """,
    ),
    "elixir": (
        """
        defmodule Shop.Cart do
          @moduledoc false
          @limit 3
          @type t :: map
          @doc "Adds."
          @spec add(t, any) :: t
          def add(cart, nil), do: cart
          def add(cart, item) when is_map(cart) do
            put(cart, item)
          end
          defmacrop check, do: :ok
          test "starts empty" do
          end
        end
        """,
        """
        1-14 module Shop.Cart: defmodule Shop.Cart
        3-3 constant Shop.Cart.limit: @limit 3
        4-4 type Shop.Cart.t: @type t :: map
        5-10 function Shop.Cart.add: def add(cart, nil)
        11-11 macro Shop.Cart.check: defmacrop check
        12-13 test Shop.Cart.starts empty: test "starts empty"
        """,
    ),
    "bash": (
        """
        export LIMIT=3
        name=cart
        add() { local x=1; y=2; }
        function total {
          echo
        }
        """,
        """
        1-1 constant LIMIT: export LIMIT=3
        2-2 variable name: name=cart
        3-3 function add: add()
        4-6 function total: function total
        """,
    ),
    "markdown": (
        """
        ---
        title: x
        ---
        # The `cart` #
        ```sh
        # no heading
        ```
        Adding [items](a.md)
        ---
        ### Limits

        # Billing
        """,
        """
        4-10 section The cart: # The `cart` #
        8-10 section The cart.Adding items: Adding [items](a.md)
        10-10 section The cart.Adding items.Limits: ### Limits
        12-12 section Billing: # Billing
        """,
    ),
    "rst": (
        """
        ====
        Cart
        ====

        Adding
        ======

        ::

            Not a title
            ===========

        Limits
        ------

        Billing
        =======
        """,
        """
        1-17 section Cart: Cart
        5-14 section Cart.Adding: Adding
        13-14 section Cart.Adding.Limits: Limits
        16-17 section Cart.Billing: Billing
        """,
    ),
    "asciidoc": (
        """
        = Cart

        == Adding
        ----
        == no title
        ----
        == Billing
        """,
        """
        1-7 section Cart: = Cart
        3-6 section Cart.Adding: == Adding
        7-7 section Cart.Billing: == Billing
        """,
    ),
}
CODE = {language: dedent(code).lstrip("\n") for language, (code, _) in _SAMPLES.items()}
SYMBOLS = {language: dedent(symbols).strip().splitlines() for language, (_, symbols) in _SAMPLES.items()}
