// node typescript.cjs TYPESCRIPT CHECKOUT: prints the files and the edges that the compiler's resolver finds.
// Nothing is installed or built. The file system that the compiler sees has the links that a package manager would
// make from node_modules to the workspace's own packages.
const fs = require("node:fs");
const path = require("node:path");
const ts = require(process.argv[2]);
const root = process.argv[3];

const all = fs
  .readdirSync(root, { recursive: true, withFileTypes: true })
  .filter((entry) => entry.isFile())
  .map((entry) => path.join(entry.parentPath ?? entry.path, entry.name))
  .filter((file) => !/\/(node_modules|\.git)\//.test(file));
const sources = all.filter((file) => /\.[cm]?[jt]sx?$/.test(file));

const manifests = all
  .filter((file) => path.basename(file) === "package.json")
  .map((file) => ({ ...ts.readConfigFile(file, ts.sys.readFile).config, folder: path.dirname(file) }));
const links = new Map();
for (const user of manifests) {
  const wanted = { ...user.peerDependencies, ...user.devDependencies, ...user.dependencies };
  for (const [name, range] of Object.entries(wanted)) {
    const fits = (version) => range.startsWith("workspace:") || (version && ts.VersionRange.tryParse(range)?.test(version));
    const member = manifests.find((other) => other.name === name && fits(other.version));
    // A dependency from the registry hides a link of the same name further up.
    links.set(path.join(user.folder, "node_modules", name), /^(link|file):/.test(range) ? path.join(user.folder, range.slice(5)) : member?.folder);
  }
}

let pretendsBuilt = false;
function real(file) {
  const link = /^(.*?\/node_modules\/(?:@[^/]+\/)?[^/]+)(.*)$/.exec(file);
  const linked = link && links.get(link[1]) ? links.get(link[1]) + link[2] : file;
  return (pretendsBuilt && sourceOf(linked)) || linked;
}

// Before a build, a package's x.d.ts or dist/x.d.ts is missing: its src/x.ts stands in.
function sourceOf(file) {
  const built = /^(.*)\.d\.[cm]?ts$/.exec(file);
  const manifest = built && ts.findConfigFile(path.dirname(file), ts.sys.fileExists, "package.json");
  if (!manifest) return undefined;
  const stem = path.relative(path.dirname(manifest), built[1]).replace(/^dist\/(src\/)?/, "");
  return [".ts", ".tsx"].map((ending) => path.join(manifest, "../src", stem + ending)).find(fs.existsSync);
}
const isFromRegistry = (file) => links.has(file.replace(/\/index\.d\.ts$/, "")) && real(file) === file;
const host = {
  ...ts.sys,
  fileExists: (file) => isFromRegistry(file) || ts.sys.fileExists(real(file)),
  directoryExists: (folder) => pretendsBuilt || folder.includes("/node_modules") || ts.sys.directoryExists(folder),
  readFile: (file) => ts.sys.readFile(real(file)),
  realpath: real,
  onUnRecoverableConfigFileDiagnostic() {},
};

const configs = new Map();
function config(file) {
  if (!configs.has(file)) configs.set(file, ts.getParsedCommandLineOfConfigFile(file, {}, host));
  return configs.get(file);
}

function optionsFor(file) {
  const nearest = ts.findConfigFile(path.dirname(file), ts.sys.fileExists);
  const project = nearest?.startsWith(root) ? config(nearest) : undefined;
  const referenced = (project?.projectReferences ?? []).map((each) => config(ts.resolveProjectReferencePath(each)));
  const owner = [project, ...referenced].find((each) => each?.fileNames.includes(file)) ?? project;
  const fallback = { module: ts.ModuleKind.ESNext, moduleResolution: ts.ModuleResolutionKind.Bundler };
  const options = owner?.options ?? {};
  // Where `extends` names a package that is not installed, these two are missing.
  return { ...(options.module || options.moduleResolution ? {} : fallback), ...options, allowJs: true, resolveJsonModule: true };
}

function* specifiers(node) {
  if ((ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) && node.moduleSpecifier) yield node.moduleSpecifier;
  else if (ts.isExternalModuleReference(node)) yield node.expression;
  else if (ts.isLiteralImportTypeNode(node)) yield node.argument.literal;
  else if (ts.isImportCall(node) || ts.isRequireCall(node, true)) yield node.arguments[0];
  const children = [];
  ts.forEachChild(node, (child) => void children.push(child));
  for (const child of children) yield* specifiers(child);
}

const edges = [];
const builtEdges = []; // found only with sourceOf
function add(list, file, target) {
  if (target && target !== file && fs.existsSync(target)) list.push([path.relative(root, file), path.relative(root, target)]);
}

for (const file of sources) {
  pretendsBuilt = false;
  const options = optionsFor(file);
  const impliedNodeFormat = ts.getImpliedNodeFormatForFile(file, undefined, host, options);
  const settings = { languageVersion: ts.ScriptTarget.Latest, impliedNodeFormat };
  const tree = ts.createSourceFile(file, fs.readFileSync(file, "utf8"), settings, true);
  for (const each of tree.referencedFiles) add(edges, file, ts.resolveTripleslashReference(each.fileName, file));
  for (const literal of [...specifiers(tree)].filter((each) => each && ts.isStringLiteralLike(each))) {
    const mode = ts.getModeForUsageLocation(tree, literal, options);
    const resolve = (built) => {
      pretendsBuilt = built;
      return ts.resolveModuleName(literal.text, file, options, host, undefined, undefined, mode).resolvedModule;
    };
    const found = resolve(false);
    add(found ? edges : builtEdges, file, (found ?? resolve(true))?.resolvedFileName);
  }
}
console.log(JSON.stringify({ files: sources.map((file) => path.relative(root, file)), edges, builtEdges }));
