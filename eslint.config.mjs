import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';

// A layer imports only from itself and from the layers before it.
const LAYERS = [
  'common',
  'graph',
  'syntax',
  'runtime',
  'instrument',
  'profile',
  'hooks',
  'inputs',
  'analysis',
  'report',
  'api',
  'cli',
  'editor',
];

const importDirection = LAYERS.map((layer, index) => {
  const later = LAYERS.slice(index + 1);
  const patterns =
    later.length === 0
      ? []
      : [
          {
            regex: `^(\\.\\./)+(${later.join('|')})(/|$)`,
            message: `src/${layer} may import only from the layers before it: see docs/architecture.md.`,
          },
        ];
  const paths = layer === 'editor' ? [] : [{ name: 'vscode', message: 'Only src/editor knows the editor.' }];
  return { files: [`src/${layer}/**`], rules: { 'no-restricted-imports': ['error', { patterns, paths }] } };
});

export default typescript.config(
  {
    ignores: [
      'dist',
      'coverage',
      '.cache',
      '.vscode-test',
      '**/.path-spectra',
      'test/programs/cases',
      '**/fixtures',
    ],
  },
  js.configs.recommended,
  typescript.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ['webview/**', 'test/**'], languageOptions: { globals: globals.browser } },
  // `import fs = require()` gives the module itself; a default import copies it, which the preload can't afford.
  { rules: { '@typescript-eslint/no-require-imports': ['error', { allowAsImport: true }] } },
  { files: ['**/*.{js,cjs}'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  {
    files: ['src/**/*.ts', 'webview/**/*.ts'],
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  { files: ['test/**'], rules: { '@typescript-eslint/no-explicit-any': 'off' } },
  importDirection,
);
