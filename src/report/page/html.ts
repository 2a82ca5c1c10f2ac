import { createHash, randomUUID } from 'node:crypto';

/** The bundles of the page, in dist/. */
export const PAGE_SCRIPT = 'webview.js';
export const PAGE_STYLE = 'webview.css';

export interface WebviewAddresses {
  /** `asWebviewUri` of `PAGE_SCRIPT` and `PAGE_STYLE`. */
  script: string;
  style: string;
  /** The webview's `cspSource`. */
  cspSource: string;
}

/** The editor's page. It holds no data: it sends `ready` and waits for `show`. */
export function webviewHtml({ script, style, cspSource }: WebviewAddresses): string {
  const nonce = randomUUID();
  return page(
    `script-src 'nonce-${nonce}'; style-src ${cspSource}`,
    `<link rel="stylesheet" href="${escapeAttribute(style)}">`,
    `<script nonce="${nonce}" src="${escapeAttribute(script)}"></script>`,
  );
}

/** The same page as one file, which may run its own script and style and load nothing. */
export function standaloneHtml(data: Uint8Array, script: string, style: string): string {
  // In JSON, `<` occurs only inside strings, where the escape means the same.
  const json = new TextDecoder().decode(data).replaceAll('<', '\\u003c');
  return page(
    `script-src ${hashSource(script)}; style-src ${hashSource(style)}`,
    `<style>${style}</style>`,
    `<script type="application/jsonl" id="report-data">${json}</script>\n<script>${script}</script>`,
  );
}

function page(policy: string, head: string, body: string): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${escapeAttribute(`default-src 'none'; base-uri 'none'; form-action 'none'; ${policy}`)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Path Spectra</title>
${head}
</head>
<body>
<noscript>This report needs JavaScript.</noscript>
${body}
</body>
</html>
`;
}

function hashSource(text: string): string {
  return `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
}

function escapeAttribute(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('"', '&quot;');
}
