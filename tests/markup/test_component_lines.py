"""A line of a component's template is neither a list of exports nor a registration."""

from support import words_only

FILES = {
    "lib.ts": "export const theme = { dark: 1 }\nexport function save() {}\nexport function total() {}",
    "A.vue": """
        <template>
          <a :class="theme.dark" @click="save">
            {{ total }}
          </a>
        </template>
        <script setup>
        import { save, theme, total } from "./lib"
        </script>
    """,
    "other.ts": 'import { theme } from "./lib"\nexport function paint() { return theme }',
}


def test_a_name_alone_on_its_line_is_a_step(open_repo):
    assert "total" in [step.symbol for step in open_repo(FILES, settings=words_only()).trace("A.vue:3").steps]


def test_a_handler_is_not_attached_to_what_shares_its_line(open_repo):
    assert {row.path for row in open_repo(FILES, settings=words_only()).impact("save").dependents} == {"A.vue"}
