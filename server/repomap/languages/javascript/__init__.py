"""JavaScript and TypeScript, also inside Vue, Svelte and Astro files."""
