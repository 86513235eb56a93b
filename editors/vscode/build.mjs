// Bundle the extension and its webview into dist/, with the server's wheel and the licences of all that went in.
import { execFileSync } from "node:child_process";
import { copyFile, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { build } from "esbuild";

const shared = { bundle: true, minify: true, metafile: true, outdir: "dist", logLevel: "warning" };

await rm("dist", { recursive: true, force: true });
const results = await Promise.all([
  build({ ...shared, entryPoints: ["src/extension.ts"], platform: "node", target: "node20", external: ["vscode"] }),
  build({
    ...shared,
    entryPoints: [
      { in: "webview/diagram.ts", out: "diagram" },
      { in: "webview/calls.ts", out: "calls" },
      { in: "../../server/repomap/context/page/viewer/viewer.css", out: "diagram" },
    ],
    format: "esm",
    target: "chrome124",
  }),
]);

const inputs = results.flatMap((result) => Object.keys(result.metafile.inputs));
const packages = new Set(inputs.flatMap((input) => input.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []));
const notices = [];
for (const folder of [...packages].sort()) {
  for (const name of (await readdir(folder)).filter((file) => /^(licen[cs]e|third.?party)/i.test(file))) {
    notices.push(`${folder.split("node_modules/").at(-1)}\n\n${await readFile(`${folder}/${name}`, "utf8")}`);
  }
}
await writeFile("dist/THIRD_PARTY_NOTICES.txt", notices.join(`\n${"-".repeat(80)}\n`));
await copyFile("../../LICENSE", "LICENSE.txt");

await copyFile("../../install.py", "dist/install.py");
const python = process.env.PYTHON ?? (process.platform === "win32" ? "python" : "python3");
execFileSync(python, ["-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", "dist", "../.."], {
  stdio: "inherit",
});
