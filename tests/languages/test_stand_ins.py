"""Names that stand for a definition elsewhere. The lines that end in "ours" use the named one, and no others do."""

import pytest

from languages.workspaces import check_links, split_files

CASES = {
    "hooks": (
        "useCart.save",
        """
        === hooks.ts
        interface Pair { save(): void }
        export function useCart() {
          const save = useCallback(() => {}, [])
          return { save, store: save }  // ours
        }
        export function useDraft() { return { save() {} } }
        export const useBoth = () => ({ ...useCart(), draft: useDraft() })
        export function useTyped(): Pair { return { ...useCart() } }
        export function useSaver() { return useCart().store }  // ours
        === use.ts
        import { useBoth, useCart, useDraft, useSaver, useTyped } from './hooks'
        function page(key) {
          const cart = useCart(), both = useBoth()
          cart.save()  // ours
          cart.store()  // ours
          both.save()  // ours
          both.draft.save()
          useTyped().save()  // ours
          const { save: keep } = cart  // ours
          keep()  // ours
          const { save } = useDraft()
          save()
          const run = useSaver()
          run()  // ours
        }
        """,
    ),
    "a pair and a context": (
        "Provider.save",
        """
        === context.tsx
        const CartContext = createContext(null)
        export function Provider() {
          function save() {}
          const value = useMemo(() => ({ save }), [])  // ours
          return <CartContext.Provider value={value} />
        }
        export const useCart = () => useContext(CartContext)
        export function useDraft() {
          const save = () => {}
          return [1, save]
        }
        === use.ts
        import { useCart, useDraft } from './context'
        function page() {
          useCart().save()  // ours
          const [, save] = useDraft()
          save()
        }
        """,
    ),
    "pinia": (
        "useCart.save",
        """
        === stores.js
        import { defineStore } from 'pinia'
        export const useCart = defineStore('cart', () => {
          const save = () => {}
          return { save }  // ours
        })
        export const useDraft = defineStore('draft', { actions: { save() {} } })
        === Page.vue
        <script setup>
        import { useCart, useDraft } from './stores'
        const draft = useDraft()
        const { save } = useCart()
        save()  // ours
        draft.save()
        const options = { methods: {
          ...mapActions(useCart, ['save']),  // ours
        } }
        </script>
        """,
    ),
    "zustand": (
        "useCart.save",
        """
        === stores.ts
        import { create } from 'zustand'
        export const useCart = create<Cart>()(persist((set, get) => ({
          save: () => {},
          close: () => get().save(),  // ours
        }), { name: 'cart' }))
        export const useDraft = create((set) => ({ save: () => {} }))
        === use.ts
        import { useCart, useDraft } from './stores'
        function page() {
          useCart().save()  // ours
          useCart.getState().save()  // ours
          useDraft.getState().save()
          const keep = useCart((state) => state.save)  // ours
          keep()  // ours
          useDraft((cart) => cart.save)()
        }
        """,
    ),
    "redux toolkit": (
        "cart.save",
        """
        === slices.js
        export const cart = createSlice({ name: 'cart', reducers: { save(state) {} } })
        export const draft = createSlice({ name: 'draft', reducers: { save(state) {} } })
        export const { save } = cart.actions
        === use.js
        import { draft, save } from './slices'
        dispatch(save())  // ours
        dispatch(draft.actions.save())
        """,
    ),
    "vuex": (
        "store/cart.js:save",
        """
        === store/cart.js
        export default { namespaced: true, actions: {
          save() {},
          close({ dispatch }) { dispatch('save') },  // ours
        } }
        === store/draft/actions.js
        export function save() {}
        === Page.vue
        <script>
        export default { methods: {
          ...mapActions('cart', { keep: 'save' }),  // ours
          click() {
            this.keep()  // ours
            this.$store.dispatch('cart/save')  // ours
            this.$store.dispatch('draft/save')
            this.$store.commit('cart/save')
            this.$store.dispatch('save')
            bus.dispatch('cart/save')
          },
        } }
        </script>
        """,
    ),
    "inject": (
        "Cart.save",
        """
        === services.ts
        export class Cart { save() {} }
        export class Draft { save() {} }
        === page.ts
        import { inject } from '@angular/core'
        import { Cart, Draft } from './services'
        class Page {
          one = inject(Cart, { optional: true })
          cart = inject(Draft)
          click() {
            this.one.save()  // ours
            this.cart.save()
            TestBed.inject(Cart).save()  // ours
          }
        }
        """,
    ),
    "lombok": (
        "Cart.paid",
        """
        === Cart.java
        import lombok.*;
        @Data @Builder class Cart {
            boolean paid;
            @With Draft draft;
        }
        === Draft.java
        import lombok.*;
        @Getter class Draft {
            @Getter(AccessLevel.NONE) boolean paid;
            @Accessors(fluent = true) Cart cart;
            boolean isPaid() { return true; }
        }
        === Till.java
        class Till {
            void ring(Cart cart) {
                cart.setPaid(true);  // ours
                cart.getDraft().isPaid();
                cart.getDraft().cart().isPaid();  // ours
                Cart.builder().draft(null).paid(true);  // ours
                Cart.builder().build().withDraft(null).isPaid();  // ours
                cart.getPaid();
            }
        }
        """,
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_a_use_counts_for_the_definition_behind_it_alone(open_repo, case):
    name, fixture = CASES[case]
    files = split_files(fixture)
    found = open_repo(files).references(name, seconds=0).references
    marked = {line.strip() for text in files.values() for line in text.splitlines() if line.endswith("ours")}
    assert {use.text for use in found} == marked
    assert {use.confidence for use in found} == {"resolved"}


def test_the_aliases_of_bundlers_are_read():
    check_links(
        """
        === a/vite.config.ts
        const here = dirname(fileURLToPath(import.meta.url)), loop = loop + loop
        export default defineConfig(({ mode }) => ({ resolve: { alias: [
          { find: 'ui', replacement: fileURLToPath(new URL('./parts', import.meta.url)) },
          { find: '@', replacement: `${here}/parts` },
          { find: 'react', replacement: 'preact/compat' },
          { find: 'loop', replacement: loop },
        ] } }))
        === a/parts/knob.ts
        === a/src/knob.ts
        === a/src/main.ts
        import 'ui/knob'
        import '@/knob'
        import 'ui/gone'
        import 'uikit/knob'
        import 'react'
        import 'loop'
        === b/build/webpack.base.conf.js
        function at(folder) { return path.join(__dirname, '..', folder) }
        module.exports = { resolve: { alias: { knob$: at('lib/knob.js') } } }
        config.resolve.alias.set('one', at('.')).set('two', path.resolve('lib'))
        === b/lib/knob.js
        === b/main.js
        import 'knob'
        import 'knob/more'
        import 'two/knob'
        import 'ui/knob'
        """,
        """
        a/src/main.ts:1 import a/parts/knob.ts
        a/src/main.ts:2 import a/parts/knob.ts
        a/src/main.ts:3 unresolved ui/gone
        a/src/main.ts:4 external uikit/knob
        a/src/main.ts:5 external react
        a/src/main.ts:6 external loop
        b/main.js:1 import b/lib/knob.js
        b/main.js:2 external knob/more
        b/main.js:3 import b/lib/knob.js
        b/main.js:4 external ui/knob
        """,
    )
