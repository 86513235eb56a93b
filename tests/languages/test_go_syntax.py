import pytest

from repomap.languages.parsing import parse
from support import words_only

SPECS = """package player

import . "github.com/onsi/ginkgo/v2"

var _ = Describe("status", Ordered, func() {
	BeforeEach(func() {})
	When(`paused`, func() {
		It("is one", func() { formatStatus() })
	})
	DescribeTable("sums", func(a int) {}, Entry("one", 1))
	t.Run("no spec", func() {})
})
"""


def test_ginkgo_specs_are_tests():
    assert [(each.qualified_name, each.test) for each in parse("go", SPECS).symbols] == [
        ("status", "support"),
        ("status.paused", "support"),
        ("status.paused.is one", "case"),
        ("status.sums", "case"),
    ]
    assert not parse("go", SPECS.replace("github.com/onsi/ginkgo/v2", "example.com/rules")).symbols


@pytest.mark.parametrize(
    "operand",
    [
        *("1", '"a)"', "-a", "a.b.c", "a[0]", 'm["k"]', "int64(a)", "a + b", "f(new(1))", "T{A: 1}", "<-c", "\nf(),\n"),
        *("T", "[]int", "map[string]T", "struct{ a int }", "chan int", "List[T]", "*T", "func(int) T"),
    ],
)
def test_new_takes_a_value_or_a_type(operand):
    parsed = parse("go", f"package a\n\nvar first = new({operand})\n\nfunc last() {{}}\n")
    assert (parsed.warning, [each.name for each in parsed.symbols]) == ("", ["first", "last"])


def test_uses_inside_new_are_found(open_repo):
    code = "package a\n\nfunc limit() int { return 1 }\n\nfunc use() *int {\n\treturn new(limit() + 1)\n}\n"
    found = open_repo({"go.mod": "module a", "a.go": code}, settings=words_only()).references("limit")
    assert [each.line for each in found.references] == [6]
