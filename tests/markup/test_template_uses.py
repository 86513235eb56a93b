"""What templates use. In each file, ‹› marks the places that `references` must list, and it must list no other."""

import re
import textwrap

import pytest

from support import words_only

CORE = 'import { Component, Directive, Input, Pipe, input } from "@angular/core";\n'
NUXT = {"nuxt.config.ts": "export default defineNuxtConfig({})"}


def component(name, settings, body=""):
    return f"@Component({{ {settings} }})\nexport class {name} {{\n{body}\n}}\n"


def angular(template, body, imports=""):
    return {"page.ts": CORE + imports + component("Page", 'templateUrl: "./page.html"', body), "page.html": template}


CART = {"cart.ts": "export class Cart {\n  pay() {}\n}\nexport class Till {\n  pay() {}\n}\n"}
CASES = {
    "angular bindings": (
        "Page.sum",
        angular(
            """
            <a title="sum é {{ ‹sum›() }}" [b]="{ sum: 1, c: ‹sum› }" (c)="x = 'sum'; this.‹sum›()"
               [(d)]="‹sum›" *e="‹sum› as f; sum: ‹sum›">sum</a> <!-- {{ sum }} -->
            {{ a < b ? 'other'.sum : ‹sum›() | sum: ‹sum› }} {‹sum›, plural, =1 {sum} other {{{ ‹sum› }}}}
            @if (‹sum›(); as total) { sum } @else if (‹sum›) {} @defer (on viewport(sum); when ‹sum›) {}
            """,
            "sum() {}",
        ),
    ),
    "angular variables": (
        "Page.row",
        angular(
            """
            <li [a]="row" *ngFor="let row of rows; index as at">{{ row }}<br></li> {{ ‹row› }}
            @for (row of rows; track row) { {{ row }} } @empty { {{ ‹row› }} }
            @if (a) { @let row = ‹row›; {{ row }} } <ng-template let-row>{{ row }}</ng-template> {{ ‹row› }}
            """,
            "row = 1;",
        ),
    ),
    "angular types": (
        "Cart.pay",
        CART
        | angular(
            """
            <a (click)="one?.‹pay›(); till.pay()" *ngFor="let each of all" [b]="each.‹pay›()"></a>
            @if (later | async; as found) { {{ found!.‹pay›() }} {{ all[0].‹pay›() }} }
            """,
            "one: Cart;\ntill: Till;\nall: Cart[];\nlater: Observable<Cart>;",
            'import { Cart, Till } from "./cart";\n',
        ),
    ),
    "angular inline, inherited and host": (
        "Base.close",
        {
            "a.ts": CORE
            + "class Base {\n  close() {}\n}\n"
            + component("A extends Base", 'host: { "(blur)": "‹close›()" },\ntemplate: `\n<a (click)="‹close›()">`')
            + component("B", "template: '<a (click)=\"close()\">'", "close() {}")
        },
    ),
    "angular selector": (
        "Sort",
        {"sort.ts": CORE + '@Directive({ selector: "th[appSort]:not(.fixed), app-sort" })\nexport class Sort {}'}
        | angular('<th ‹appSort›><th [‹appSort›]="a"><td appSort><th appSort class="fixed"><‹app-sort› />', ""),
    ),
    "angular broad selector that is not imported": (
        "Link",
        {"link.ts": CORE + '@Directive({ selector: "a[href]" })\nexport class Link {}'} | angular('<a href="/">', ""),
    ),
    "angular input": (
        "Chip.text",
        {"chip.ts": CORE + component("Chip", 'selector: "app-chip"', '@Input("label") text = "";')}
        | angular('<app-chip #chip [‹label›]="a" text="b" /><b label="c">{{ chip.‹text› }}</b>', ""),
    ),
    "angular pipe": (
        "Euro.transform",
        {"euro.ts": CORE + '@Pipe({ name: "euro" })\nexport class Euro {\n  transform() {}\n}'}
        | angular("{{ euro || euro | ‹euro›: 2 }}", ""),
    ),
    "vue options": (
        "save",
        {
            "A.vue": """
                <template><a @click="‹save›">save</a></template>
                <script>export default { methods: {
                  save() {},
                } }</script>
            """
        },
    ),
    "nuxt exports": (
        "slug",
        NUXT
        | {
            "app/utils/index.ts": 'export * from "./deep/text"',
            "app/utils/deep/text.ts": "export const slug = () => 1",
            "app/pages/a.vue": "<template>{{ ‹slug›() }}</template><script setup>‹slug›()</script>",
            "app/pages/b.vue": '<template><a v-for="slug in all" :b="slug" /></template>',
            "app/pages/c.vue": "<template>{{ slug }}</template><script setup>defineProps<{ slug: string }>()</script>",
            "server/api/d.ts": "slug()",
        },
    ),
    "nuxt result of a default export": (
        "Cart.pay",
        NUXT
        | CART
        | {
            "composables/use-cart.ts": 'import { Cart } from "../cart"\nexport default function (): Cart {}',
            "pages/a.vue": "<script setup>useCart().‹pay›()</script>",
        },
    ),
    "nuxt private name": ("limit", NUXT | {"utils/a.ts": "const limit = 1", "plugins/b.ts": "show(limit)"}),
    "astro": (
        "day",
        {
            "day.ts": "export function day() {}",
            "a.astro": """
                ---
                import { ‹day› } from "./day";
                const first = ‹day›();
                ---
                <p title="{day}" id={‹day›()}>It's a day {/* day */} {‹day›()}<br></p>
                {rows.map((row) => (
                  <Card a={‹day›(row)} {...‹day›()}>day's <img src={‹day›()}> {row ? <b>day</b> : ‹day›()}</Card>
                ))}
                {rows.map((day) => <><i>{day}</i></>)}
                <style>p { day: 1 }</style>
                <Last>{‹day›()}</Last>
            """,
        },
    ),
    "razor": (
        "Oven.Heat",
        {
            "Kit/Oven.cs": "namespace Kit;\npublic class Oven { public int Heat() => 1; }\n"
            "public class Pan { public int Heat() => 1; }",
            "_Imports.razor": "@using Kit\n@inject Oven Shared",
            "Pages/A.razor": """
                @inject Pan Pan
                <a title="a > @Shared.‹Heat›()" @onclick="() => Shared.‹Heat›()">me@Shared.Heat() @Pan.Heat()</a>
                @* @Shared.Heat() *@
                @foreach (var each in All) {
                    var twice = each.‹Heat›();
                    <p>It's each.Heat() @each.‹Heat›().</p>
                }
                @if (a) { <br> } else { <b>@(1 + Best().‹Heat›())</b> }
                Shared.Heat()
                @code {
                    List<Oven> All { get; set; }
                    Oven Best() { Shared.‹Heat›(); }
                }
            """,
            "Views/B.cshtml": "@model Kit.Oven\n@{ var oven = Model; }\n<p>@oven.‹Heat›()</p>",
        },
    ),
    "razor namespaces of the project": (
        "Oven.Size",
        {
            "Kit/Oven.cs": "namespace Kit;\npublic class Oven { public int Size { get; } }",
            "Web/Web.csproj": '<Project><ItemGroup><Using Include="Kit" /></ItemGroup></Project>',
            "Web/A.razor": '@inject Oven Oven\n<Gauge Value="Oven.‹Size›" title="Oven.Size" />',
            "App/App.csproj": "<Project />",
            "App/Usings.cs": "global using Kit;",
            "App/A.razor": "@inject Oven Oven\n@Oven.‹Size›",
            "Other/Other.csproj": "<Project />",
            "Other/A.razor": "@inject Oven Oven\n@Oven.Size",
        },
    ),
    "razor code behind": (
        "A.Save",
        {
            "A.razor.cs": "public partial class A { void Save() {} }",
            "A.razor": '<EditForm OnValidSubmit="‹Save›"><button @onclick="‹Save›">Save</button></EditForm>',
            "B.razor": '<button @onclick="Save">Save</button>',
        },
    ),
    "blade": (
        "mayEdit",
        {
            "app/helpers.php": "<?php\nfunction mayEdit($a) {}",
            "resources/views/a.blade.php": """
                mayEdit() {{ ‹mayEdit›(1) }} {!! ‹mayEdit›(')') !!} {{-- {{ mayEdit(1) }} --}} @{{ mayEdit(1) }}
                @if (‹mayEdit›(1)) @foreach(‹mayEdit›(2) as $a => $b) @endforeach @endif me@mayEdit(1)
                @php $a = ‹mayEdit›(3); @endphp <x-box :open="‹mayEdit›($a->b)" title="mayEdit(1)" />
            """,
        },
    ),
    "blade class": (
        "Price.format",
        {
            "app/Money/Price.php": "<?php\nnamespace App\\Money;\nclass Price { static function format() {} }",
            "resources/views/a.blade.php": r"{{ \App\Money\Price::‹format›() }} {{ \Lib\Other\Price::format() }}",
        },
    ),
    "django": (
        "euro",
        {
            "shop/templatetags/money.py": "@register.filter\ndef euro(value): ...",
            "shop/templates/a.html": "{{ euro }} {{ a|‹euro› }} {# {{ a|euro }} #}\n{% if b|‹euro›:'euro' %}",
        },
    ),
    "erb": (
        "avatar",
        {
            "app/helpers/users_helper.rb": "module UsersHelper\n  def avatar(user); end\nend",
            "app/views/a.html.erb": "<%= ‹avatar› @avatar, avatar: :avatar %> <%# avatar %>\n<% if a < ‹avatar›(b) %>",
            "app/views/b.html.erb": "<% all.each do |avatar| %><%= avatar %><% end %>",
        },
    ),
}


def without_marks(files):
    plain, places = {}, []
    for path, text in files.items():
        text = textwrap.dedent(text).lstrip("\n")
        plain[path] = re.sub("[‹›]", "", text).encode()
        for number, line in enumerate(text.split("\n"), 1):
            marks = enumerate(re.finditer("‹(.*?)›", line))
            places += [(path, number, mark.start() - 2 * before, len(mark[1])) for before, mark in marks]
    return plain, sorted(places)


@pytest.mark.parametrize("case", CASES)
def test_references(open_repo, case):
    files, places = without_marks(CASES[case][1])
    found = open_repo(files, settings=words_only()).references(CASES[case][0], seconds=0).references
    assert sorted((use.path, use.line, use.location.column, use.location.length) for use in found) == places


def nuxt(settings):
    return {"nuxt.config.ts": f"export default defineNuxtConfig({{ {settings} }})"}


@pytest.mark.parametrize(
    ("files", "path", "tag", "other"),
    [
        (NUXT, "components/base/form/BaseFormRow.vue", "lazy-base-form-row", "FormRow"),
        (NUXT, "app/components/menu/index.client.vue", "Menu", "menu"),
        (nuxt("components: [{ path: '~/ui', prefix: 'My', pathPrefix: false }]"), "ui/a/Row.vue", "MyRow", "Row"),
        (NUXT | {"layers/kit/nuxt.config.ts": ""}, "layers/kit/components/Row.vue", "Row", "KitRow"),
        (
            {"package.json": '{"devDependencies": {"unplugin-vue-components": "1"}}'},
            "src/components/a/Row.vue",
            "Row",
            "ARow",
        ),
        ({"main.js": "import R from './Row.vue'\napp.component('my-row', R)"}, "Row.vue", "MyRow", "Row"),
    ],
)
def test_a_component_is_found_by_its_tag(open_repo, files, path, tag, other):
    pages = {
        path: "<template />",
        "a.vue": f"<template><{tag} /></template>",
        "b.vue": f"<template><{other} /></template>",
    }
    repo = open_repo(files | pages, settings=words_only())
    assert {row.path for row in repo.impact(path).dependents} - set(files) == {"a.vue"}
    assert repo.path("a.vue", path).found


FORM = angular(
    """
    <form (ngSubmit)="send()">
      <button type="button" [title]="'form.clear' | translate"
        (click)="clear()">
        {{ 'form.clear' | translate }}
      </button>
      <button>Send</button>
      <p>Thanks</p>
    </form>
    """,
    "send() {}\nclear() {}",
) | {"i18n/en.json": '{\n  "form": {\n    "clear": "Start again"\n  }\n}'}


@pytest.mark.parametrize(
    ("start", "called"),
    [
        ("page.html:2", ["Page.clear"]),
        ("page.html:4", ["Page.clear"]),
        ("page.html:6", ["Page.send"]),
        ("page.html:7", []),
        ("i18n/en.json:3", ["Page.clear"]),
        ("form.clear", ["Page.clear"]),
    ],
)
def test_a_trace_starts_at_the_control(open_repo, start, called):
    assert [step.symbol for step in open_repo(FORM, settings=words_only()).trace(start).steps[1:]] == called


@pytest.mark.parametrize(
    ("target", "files"),
    [
        ("en.json:2", {"en.json": '{\n"save": "Save"\n}', "a.vue": "<a id='save'>{{ $t('‹save›') }}</a>"}),
        (
            "books.edit",
            {
                "lang/en/books.php": "<?php return [\n'edit' => 'Edit',\n];",
                "views/a.blade.php": "{{ trans('‹books.edit›') }} {{ trans('pages.edit') }}",
            },
        ),
        (
            "messages.xlf:3",
            {
                "messages.xlf": '<xliff>\n<trans-unit id="7">\n<source>Save</source>\n'
                '<context context-type="sourcefile">a.html</context>'
                '<context context-type="linenumber">1</context></trans-unit></xliff>',
                "a.html": "<h1>Saved</h1>\n<button i18n>‹Save›</button>",
            },
        ),
    ],
)
def test_a_translation_leads_to_where_it_is_shown(open_repo, target, files):
    files, places = without_marks(files)
    found = open_repo(files, settings=words_only()).references(target).references
    assert [(use.path, use.line, use.location.column, use.location.length) for use in found] == places


def test_a_workflow_is_no_template(open_repo):
    files = {"a.go": "package a\ntype A struct{ jobIndex int }", ".github/workflows/a.yml": "a: ${{ b.jobIndex }}"}
    assert not open_repo(files, settings=words_only()).references("jobIndex").references
