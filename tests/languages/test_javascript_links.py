from languages.workspaces import check_links


def test_a_commented_tsconfig_inherits_paths_and_js_stands_for_ts():
    check_links(
        """
        === tsconfig.json
        { // the app
          "extends": "./config/base", /* no ending */
        }
        === config/base.json
        {"compilerOptions": {"baseUrl": "..", "paths": {"@/*": ["lib/*"],}}}
        === a.ts
        import { n } from "./n.js";
        import u from "@/u.js";
        import "@/gone";
        import react from "react";
        === n.ts
        === lib/u.ts
        """,
        """
        a.ts:1 import n.ts [n]
        a.ts:2 import lib/u.ts [default]
        a.ts:3 unresolved @/gone
        a.ts:4 external react
        """,
    )


def test_a_workspace_package_is_reached_through_its_barrel():
    check_links(
        """
        === package.json
        {"workspaces": ["ui", "web"]}
        === ui/package.json
        {"name": "@x/ui", "exports": {".": {"types": "./dist/index.d.ts"}, "./parts/*": "./dist/esm/*.js"}}
        === ui/src/index.ts
        export { Btn as Button } from "./btn";
        export * from "./card";
        === ui/src/btn.ts
        === ui/src/card.tsx
        === web/p.ts
        import { Button } from "@x/ui";
        import * as card from "@x/ui/parts/card";
        """,
        """
        ui/src/index.ts:1 import ui/src/btn.ts [Btn] reexport
        ui/src/index.ts:2 import ui/src/card.tsx reexport
        web/p.ts:1 import ui/src/index.ts [Button]
        web/p.ts:2 import ui/src/card.tsx
        """,
    )


def test_a_package_from_the_registry_is_not_the_local_one_of_that_name():
    check_links(
        """
        === fixtures/react/package.json
        {"name": "react", "version": "1.0.0"}
        === fixtures/react/index.js
        === app/package.json
        {"dependencies": {"react": "^18", "kit": "file:../kit"}, "imports": {"#db": {"node": "./db.js"}}}
        === app/a.js
        import "react";
        import "kit";
        import "#db";
        === app/db.js
        === kit/package.json
        {"main": "main.js"}
        === kit/main.js
        """,
        """
        app/a.js:1 external react
        app/a.js:2 import kit/main.js
        app/a.js:3 import app/db.js
        """,
    )


def test_a_package_whose_manifest_cannot_be_read_goes_by_its_folder():
    check_links(
        """
        === packages/zod/package.json
        === packages/zod/src/mini/index.ts
        === packages/bench/package.json
        {"dependencies": {"zod": "workspace:*"}}
        === packages/bench/a.ts
        import "zod/mini";
        """,
        """
        packages/bench/a.ts:1 import packages/zod/src/mini/index.ts
        """,
    )


def test_export_conditions_follow_the_importer():
    check_links(
        """
        === package.json
        {"name": "kit", "exports": {"types": "./kit.d.ts", "require": "./kit.cjs", "import": "./kit.mjs"}}
        === a.js
        import "kit";
        require("kit");
        === b.ts
        import "kit";
        === kit.d.ts
        === kit.cjs
        === kit.mjs
        """,
        """
        a.js:1 import kit.mjs
        a.js:2 import kit.cjs
        b.ts:1 import kit.d.ts
        """,
    )


def test_type_only_imports_are_marked():
    check_links(
        """
        === a.ts
        /// <reference path="b.ts" />
        import type { A } from "./b";
        import { type B } from "./b";
        import { type C, d } from "./b";
        import type from "./b";
        export type { E } from "./b";
        let f: import("./b").F;
        import g = require("./b");
        === b.ts
        """,
        """
        a.ts:1 type-import b.ts
        a.ts:2 type-import b.ts [A]
        a.ts:3 type-import b.ts [B]
        a.ts:4 import b.ts [C d]
        a.ts:5 import b.ts [default]
        a.ts:6 type-import b.ts [E] reexport
        a.ts:7 type-import b.ts
        a.ts:8 import b.ts
        """,
    )


def test_require_and_literal_import_calls():
    check_links(
        """
        === a.js
        const { x, y: z } = require("./lib");
        const later = () => import(`./b.mjs`);
        import(`./${name}.js`);
        // require("./b.mjs")
        module.exports = require("./data");
        === lib/index.js
        import b from "../b.mjs";
        export { b };
        === b.mjs
        === data.json
        """,
        """
        a.js:1 import lib/index.js [x y]
        a.js:2 import b.mjs
        a.js:5 import data.json reexport
        lib/index.js:1 import b.mjs [default] reexport
        """,
    )


def test_components_use_a_referenced_config_or_a_customary_alias():
    check_links(
        """
        === v/tsconfig.json
        {"files": [], "references": [{"path": "./tsconfig.app.json"}]}
        === v/tsconfig.app.json
        {"include": ["src/**/*"], "compilerOptions": {"paths": {"@ui/*": ["./src/ui/*"]}}}
        === v/src/App.vue
        <template><Btn/></template>
        <script setup lang="ts">
        import Btn from "@ui/Btn.vue";
        </script>
        === v/src/ui/Btn.vue
        === s/package.json
        === s/src/routes/+page.svelte
        <script>import { cart } from "$lib/cart";</script>
        === s/src/lib/cart.js
        """,
        """
        v/src/App.vue:3 import v/src/ui/Btn.vue [default]
        s/src/routes/+page.svelte:1 import s/src/lib/cart.js [cart]
        """,
    )


def test_a_tsconfig_extends_a_workspace_package_through_its_exports():
    check_links(
        """
        === config/package.json
        {"name": "@x/config", "tsconfig": "ts/web.json", "exports": {"./web": {"require": "./ts/web.json"}}}
        === config/ts/web.json
        {"compilerOptions": {"paths": {"shared/*": ["../../lib/*"]}}}
        === lib/u.ts
        === web/tsconfig.json
        {"extends": "@x/config/web"}
        === web/a.ts
        import "shared/u";
        === shop/tsconfig.json
        {"extends": "@x/config"}
        === shop/b.ts
        import "shared/u";
        """,
        """
        web/a.ts:1 import lib/u.ts
        shop/b.ts:1 import lib/u.ts
        """,
    )


def test_files_that_are_named_without_an_import():
    check_links(
        """
        === index.html
        <script type="module" src="/src/a.js"></script>
        <script src="https://example.invalid/b.js"></script>
        === src/a.js
        new Worker(new URL("./work.js", import.meta.url));
        /** @param {import("./types").Row} row */
        /** @import { Row } from "./types.js" */
        require.resolve("./work");
        import.meta.glob(["./pages/**/*.{vue,js}", "!**/draft.js"]);
        // new Worker("./work.js");
        new URL("./built.wasm", import.meta.url); new URL(".", import.meta.url);
        === src/work.ts
        === src/types.ts
        === src/pages/shop/cart.vue
        <script lang="ts" src="../../work.ts"></script>
        === src/pages/draft.js
        """,
        """
        index.html:1 import src/a.js
        src/a.js:1 import src/work.ts
        src/a.js:2 type-import src/types.ts
        src/a.js:3 type-import src/types.ts
        src/a.js:4 import src/work.ts
        src/a.js:5 import src/pages/shop/cart.vue
        src/pages/shop/cart.vue:1 import src/work.ts
        """,
    )


def test_each_platforms_file_is_a_target():
    check_links(
        """
        === app/package.json
        {"dependencies": {"react-native": "0.76.0"}}
        === app/a.js
        import "./Picker";
        import "./map";
        === app/Picker.js
        === app/Picker.ios.js
        === app/map/index.android.tsx
        === tv/tsconfig.json
        {"compilerOptions": {"moduleSuffixes": [".tizen", ""]}}
        === tv/b.ts
        import "./keys";
        === tv/keys.tizen.ts
        === tv/keys.ios.ts
        """,
        """
        app/a.js:1 import app/Picker.ios.js
        app/a.js:1 import app/Picker.js
        app/a.js:2 import app/map/index.android.tsx
        tv/b.ts:1 import tv/keys.tizen.ts
        """,
    )
