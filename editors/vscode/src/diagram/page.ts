import * as vscode from "vscode";

/** Give a panel its page, which holds no text from the workspace, and its policy allows no network. */
export function loadPage({ webview, title }: vscode.WebviewPanel, bundles: vscode.Uri, script: string): void {
  const address = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(bundles, name));
  const policy = `default-src 'none'; script-src ${webview.cspSource}; style-src ${webview.cspSource} 'unsafe-inline'`;
  webview.options = { enableScripts: true, localResourceRoots: [bundles] };
  webview.html = `<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta http-equiv="Content-Security-Policy" content="${policy}">
  <link rel="stylesheet" href="${address("diagram.css")}">
  <title>${title}</title>
</head>
<body><script type="module" src="${address(script)}"></script></body>
</html>`;
}

/** Files open next to a picture, so that it stays in view. */
export function otherColumn(panel: vscode.WebviewPanel | undefined): vscode.ViewColumn {
  const other = vscode.window.tabGroups.all.find((group) => group.viewColumn !== panel?.viewColumn);
  return other?.viewColumn ?? vscode.ViewColumn.Beside;
}
