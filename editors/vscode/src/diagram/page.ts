import * as vscode from "vscode";

/** Holds no text from the workspace, and its policy allows no network. Mermaid needs inline styles. */
export function pageHtml(webview: vscode.Webview, bundles: vscode.Uri): string {
  const address = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(bundles, name));
  const policy = `default-src 'none'; script-src ${webview.cspSource}; style-src ${webview.cspSource} 'unsafe-inline'`;
  return `<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta http-equiv="Content-Security-Policy" content="${policy}">
  <link rel="stylesheet" href="${address("diagram.css")}">
  <title>Dependencies</title>
</head>
<body>
  <header>
    <nav id="crumbs" aria-label="Folder"></nav>
    <button id="cycles" hidden></button>
    <span class="group">
      <button id="shallower" title="Less detail" aria-label="Less detail">−</button>
      <span id="depth"></span>
      <button id="deeper" title="More detail" aria-label="More detail">+</button>
    </span>
    <label><input id="tests" type="checkbox"> Tests</label>
    <label><input id="type-only" type="checkbox"> Type-only</label>
    <span class="group">
      <button id="refresh">Refresh</button>
      <button id="copy">Copy as Mermaid</button>
      <button id="save">Save as SVG</button>
    </span>
  </header>
  <main id="viewport" tabindex="0" aria-label="Diagram"><div id="canvas"></div></main>
  <footer>
    <span id="notice" role="status"></span>
    <span class="group">
      <button id="zoom-out" title="Zoom out (-)" aria-label="Zoom out">−</button>
      <button id="fit" title="Fit (0)">Fit</button>
      <button id="zoom-in" title="Zoom in (+)" aria-label="Zoom in">+</button>
    </span>
  </footer>
  <script type="module" src="${address("diagram.js")}"></script>
</body>
</html>`;
}
