import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { bundlePath } from '../../common/files';

/** The editor's page. It holds no data: it waits for `show`. */
export function webviewHtml(): string {
  return page('');
}

/** The same page with its data, as one file. */
export function standaloneHtml(lines: Buffer[]): string {
  // In JSON, `<` occurs only inside strings, where the escape means the same.
  const json = lines.join('\n').replaceAll('<', '\\u003c');
  return page(`<script type="application/jsonl" id="report-data">${json}</script>\n`);
}

/** It may run its own script and style, and load nothing. */
function page(data: string): string {
  const [script, style] = ['webview.js', 'webview.css'].map((name) => readFileSync(bundlePath(name), 'utf8'));
  const own = `script-src ${hashSource(script)}; style-src ${hashSource(style)}`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; form-action 'none'; ${own}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Path Spectra</title>
<style>${style}</style>
</head>
<body>
<noscript>This report needs JavaScript.</noscript>
${data}<script>${script}</script>
</body>
</html>
`;
}

function hashSource(text: string): string {
  return `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
}
