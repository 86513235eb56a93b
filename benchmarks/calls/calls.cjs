// Print what the TypeScript compiler says that each call calls; see truth.py.
const path = require("node:path");
const ts = require("typescript");

const root = process.argv[2];
const config = ts.getParsedCommandLineOfConfigFile(path.join(root, "tsconfig.json"), {}, {
  ...ts.sys,
  onUnRecoverableConfigFileDiagnostic: (problem) => { throw new Error(problem.messageText); },
});
const program = ts.createProgram(config.fileNames, config.options);
const checker = program.getTypeChecker();
const own = new Set(config.fileNames);

function place(node) {
  const file = node.getSourceFile();
  const line = file.getLineAndCharacterOfPosition(node.getStart()).line + 1;
  return [own.has(file.fileName) ? path.relative(root, file.fileName) : "", line, node.getText()];
}

function visit(node) {
  if (ts.isCallExpression(node)) {
    const name = ts.isPropertyAccessExpression(node.expression) ? node.expression.name : node.expression;
    let symbol = ts.isMemberName(name) && checker.getSymbolAtLocation(name);
    if (symbol && symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
    for (const declaration of symbol?.declarations ?? []) {
      console.log(JSON.stringify([...place(name), ...place(declaration.name ?? declaration.getFirstToken())]));
    }
  }
  ts.forEachChild(node, visit);
}

for (const name of config.fileNames) visit(program.getSourceFile(name));
