// Reads Mermaid text on standard input; prints the SVG, or fails as Mermaid does.
import { readFileSync } from "node:fs";
import mermaid from "mermaid";

const text = readFileSync(0, "utf8");
await mermaid.parse(text);
process.stdout.write((await mermaid.render("diagram", text)).svg);
