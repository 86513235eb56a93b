"""Uses that stand outside plain code, or that reach a name by a way round."""

import pytest

FORMAT = {"format.ts": "export function percent(n: number) {}"}
CASES = {
    "svelte template": (
        "percent",
        FORMAT
        | {
            "Meter.svelte": """
                <script lang="ts">import { percent } from './format'</script>
                <p title="{percent(1)}">percent {a}{percent(2)}</p>
                {#each percent(3) as row (row.id)}
                  <Bar onclick={() => { go(); percent(4) }} {...rest} />
                {:else if percent(5)}
                {/each}
                <!-- {percent(6)} -->
                <style>p { width: percent(7) }</style>
            """
        },
        ["Meter.svelte:1", "Meter.svelte:2", "Meter.svelte:2", "Meter.svelte:3", "Meter.svelte:4", "Meter.svelte:5"],
    ),
    "vue template": (
        "percent",
        FORMAT
        | {
            "Meter.vue": """
                <template>
                  <p title="percent(0)" :class="{ a: 1, b: percent(1) }">percent</p>
                  <Bar v-for="(row, at) of percent(2)" @click="go(); percent(3)" />
                  {{ percent(4) }}
                </template>
                <script setup>import { percent } from './format'</script>
            """
        },
        ["Meter.vue:2", "Meter.vue:3", "Meter.vue:3", "Meter.vue:4", "Meter.vue:6"],
    ),
    "import()": (
        "Reports",
        {
            "Reports.tsx": "export default function Reports() {}",
            "App.tsx": "const Page = lazy(() => import('./Reports'));",
        },
        ["App.tsx:1"],
    ),
    "import().then": (
        "percent",
        FORMAT
        | {
            "a.ts": """
                import("./format").then((module) => module.percent(1));
                import("./format").then(({ percent }) => null);
                import("other").then((module) => module.percent(1));
            """
        },
        ["a.ts:1", "a.ts:2"],
    ),
    "elixir module": (
        "Shop.Cart",
        {
            "cart.ex": "defmodule Shop.Cart do\n  def add, do: 1\nend",
            "web.ex": "defmodule Web do\n  def a, do: Shop.Cart.add()\n  alias Shop.Cart\n  def b, do: %Cart{}\nend",
        },
        ["web.ex:2", "web.ex:3", "web.ex:4"],
    ),
    "ruby mixin": (
        "greet",
        {
            "greets.rb": "module Greets\n  def greet; end\nend",
            "user.rb": "class User\n  include Greets\n  def hi\n    greet\n  end\nend\nUser.new.greet",
        },
        ["user.rb:4", "user.rb:7"],
    ),
    "a class before a model of its name": (
        "User",
        {"schema.prisma": "model User {\n  id Int\n}", "user.ts": "class User {}\nnew User();"},
        ["user.ts:2"],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_references(open_repo, case):
    target, files, expected = CASES[case]
    assert [f"{use.path}:{use.line}" for use in open_repo(files).references(target).references] == expected
