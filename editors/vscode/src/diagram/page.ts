import * as vscode from "vscode";

/** Return the webview's page. It holds no text from the workspace, and its policy allows no network. */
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
<body><script type="module" src="${address("diagram.js")}"></script></body>
</html>`;
}
