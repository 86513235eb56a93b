"""Valid code that a grammar lacks or takes for something else."""

from textwrap import dedent, indent

import pytest

from repomap.languages import detect, parse


def outline(path, code):
    code = dedent(code).lstrip()
    parsed = parse(detect(path, code), code)
    assert (parsed.problem, parsed.warning) == ("", "")
    return ", ".join(f"{symbol.kind} {symbol.qualified_name}" for symbol in parsed.symbols)


@pytest.mark.parametrize(
    "statement",
    [
        "val job = suspend { 1 }",
        "open()",
        'val port = $$"${server.port:#{null}}"',
        "val levels: Map<\n String,\n Int,\n> = read()",
        "@Checks(groups = []) val level = 1",
        "final.close()",
        "internal = true",
        "items.forEach { sealed?.add(it) }",
        "when (pet) {\n is Cat if pet.isHungry -> feed()\n else if (late) -> sleep()\n}",
    ],
)
def test_kotlin_statements(statement):
    code = f"class Valve {{\n    fun flush() {{\n        {statement}\n    }}\n    fun open() {{\n    }}\n}}\n"
    assert outline("a.kt", code) == "class Valve, method Valve.flush, method Valve.open"


def test_kotlin_declarations():
    code = """
        @Target(AnnotationTarget.FUNCTION)
        annotation class Audited

        @Serializable
        data object Empty

        @Keep(1)
        enum class Only { ONE }

        @Keep(1) value class Id(val raw: Int)

        context(log: Logger)
        fun save() {
        }

        class Store {
            val items: List<Int>
                field = mutableListOf()

            companion object Factory {
                context(_: Clock) fun create() {}
            }
        }
    """
    assert outline("a.kt", code) == (
        "class Audited, class Empty, enum Only, class Id, property Id.raw, function save, "
        "class Store, property Store.items, class Store.Factory, method Store.create"
    )


def test_python_assignment_targets():
    code = "a = b = 0\n(c, d) = [e, *f] = pair\ng, (h, i) = nested\nj = k = lambda: 1\nfor l, m in pairs: ...\n"
    assert outline("a.py", code) == ", ".join([*(f"variable {name}" for name in "abcdefghij"), "function k"])


@pytest.mark.parametrize("path", ["a.js", "a.ts"])
def test_destructuring_at_the_top_of_a_script(path):
    code = """
        export const { a, b: c, d = 1, e: { f }, ...g } = api;
        let [h, , i = 2] = pair;
        const { imported } = require("x");
        function use({ parameter }) { const [local] = parameter; }
        on("x", ({ argument }) => { const { inner } = argument; });
    """
    assert outline(path, code) == ", ".join(
        [*(f"constant {x}" for x in "acdfg"), "variable h, variable i, function use"]
    )


def test_items_in_rust_macros():
    code = """
        thread_local! {
            static DEPTH: Cell<u32> = Cell::new(0);
        }
        thread_local!(pub static SEEN: Cell<bool> = Cell::new(false));
        lazy_static::lazy_static! {
            /// Compiled once.
            pub static ref WORD: Regex = Regex::new("a").unwrap();
        }
        bitflags! {
            #[derive(Clone)]
            pub struct Mode: u32 {
                const READ = 1;
                const ALL = Self::READ.bits() | 2;
            }
        }
        cfg_if::cfg_if! {
            if #[cfg(unix)] {
                fn on_unix() -> u8 {
                    if a { 1 } else { 2 }
                }
            } else if #[cfg(windows)] {
                struct Handle;
            } else {
                fn elsewhere() {}
            }
        }
    """
    assert outline("a.rs", code) == (
        "constant DEPTH, constant SEEN, constant WORD, struct Mode, constant Mode.READ, constant Mode.ALL, "
        "function on_unix, struct Handle, function elsewhere"
    )
    assert parse("rust", dedent(code)).symbols[3].signature == "pub struct Mode: u32"


def test_annotation_and_export_macros_in_cpp():
    code = """
        #pragma once
        UENUM(BlueprintType)
        enum class Stance : uint8 { Idle UMETA(DisplayName = "Idle"), Alert UMETA(Hidden) };

        UCLASS(Blueprintable)
        class CASTLE_API Guard : public Actor
        {
            GENERATED_BODY()
        public:
            UPROPERTY(EditAnywhere) FName Post;
            UFUNCTION(BlueprintCallable)
            void Patrol();
        };

        class Castle_Export Gate final : public QObject {
            Q_OBJECT
        public slots:
            void open();
        signals:
            void opened();
        };
        DllExport int count();
    """
    assert outline("a.h", code) == (
        "enum Stance, constant Stance.Idle, constant Stance.Alert, class Guard, property Guard.Post, "
        "method Guard.Patrol, class Gate, method Gate.open, method Gate.opened, function count"
    )


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("struct Square : Shape {\n    int side;\n};", "struct Square, property Square.side"),
        ("struct Square {\n    double area() const;\n};", "struct Square, method Square.area"),
        ("enum class Side { Left };", "enum Side, constant Side.Left"),
    ],
)
def test_a_cpp_header_without_a_class(code, expected):
    assert outline("a.h", code) == expected


def test_cpp_modules():
    code = """
        module;
        #include <cmath>
        export module geo;
        import std;
        export import :shapes;
        export struct Vec { int x; };
        export namespace geo { int length() { return 1; } }
        export {
            int dot() { return 0; }
        }
        export template <class T> class Box {};
        module :private;
    """
    assert (
        outline("a.cppm", code)
        == "struct Vec, property Vec.x, module geo, function geo.length, function dot, class Box"
    )


def test_ruby_aliases_and_constants():
    code = "class Cart\n  def size; end\n  alias length size\n  alias_method :count, :size\nend\nA, B = 1, 2\nC ||= 3\n"
    assert outline("a.rb", code) == (
        "class Cart, method Cart.size, method Cart.length, method Cart.count, constant A, constant B, constant C"
    )


def test_flow_annotations():
    code = """
        /* @flow */
        import typeof Theme from "./theme";
        type Props = {|
          +title: ?string,
        |};
        export opaque type Id = string;
        export const label = (n: ?number): string => (n ? "a" : "b");
        export class Pane extends Component<Props> {
          render(): ?Node {
            return <p />;
          }
        }
        export default component Card(title: string) {}
    """
    assert outline("a.js", code) == "type Props, type Id, function label, class Pane, method Pane.render, function Card"


@pytest.mark.parametrize(
    ("method", "line"),
    [
        ("fun a() {\n  val x = open\n  y = if (z) ^^ {\n  }\n}", 4),
        ("fun a() {\n  if (x) {\n    y = final()!! + (suspend{ 1 })\n  } else {\n    z()\n  }\n}", 4),
        ("fun a(\n  x: Int = suspend{ 1 },\n) {\n  y()\n}", 3),
    ],
    ids=["statement", "earlier branch", "parameter"],
)
def test_the_definitions_around_unknown_syntax_are_recovered(method, line):
    parsed = parse("kotlin", f"class A {{\n{indent(method, '  ')}\n  fun b() {{\n  }}\n}}\nfun c() {{\n}}")
    assert [symbol.qualified_name for symbol in parsed.symbols] == ["A", "A.a", "A.b", "c"]
    assert parsed.warning.startswith(f"line {line}: ")


def test_kotlin_keeps_the_words_that_its_mask_hides():
    code = "@Internal\n@Api\ninternal fun Reply.complete() {\n}\nclass Plugin private constructor(size: Int) {\n}"
    assert [(symbol.start_line, symbol.signature) for symbol in parse("kotlin", code).symbols] == [
        (1, "internal fun Reply.complete()"),
        (5, "class Plugin private constructor(size: Int)"),
    ]


def test_a_librarys_own_keywords_and_wrappers_in_cpp():
    code = """
        json_inline Doc::Doc(int size) json_noexcept {}
        inline Doc::operator bool() const { return true; }
        HEAP_EXPORT(void heap_init(int size)) {}
    """
    assert outline("a.cpp", code) == "constructor Doc.Doc, method Doc.operator bool, function heap_init"


def test_items_in_a_macro_inside_a_rust_impl_but_not_in_generated_code():
    code = """
        impl Reader {
            read_impl! {
                fn read_u8(&mut self) -> u8;
            }
            fn derive() {
                quote! {
                    fn generated() {}
                }
            }
        }
    """
    assert outline("a.rs", code) == "impl Reader, method Reader.read_u8, method Reader.derive"


def test_a_dotted_namespace_is_named_by_its_last_part():
    namespace, cart = parse("csharp", "namespace Shop.Web.Orders;\nclass Cart {}").symbols
    assert (namespace.name, namespace.name_column, cart.qualified_name) == ("Orders", 19, "Shop.Web.Orders.Cart")


def test_typescripts_newer_syntax():
    code = 'export type * from "./a";\ninterface Box<\n  out T = unknown,\n  in out U,\n> { get(): T }\n'
    assert outline("a.ts", code) == "interface Box, method Box.get"
