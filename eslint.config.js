import js from '@eslint/js';
import vue from 'eslint-plugin-vue';
import globals from 'globals';
import ts from 'typescript-eslint';

const folder = (...names) => `(^|/)(${names.join('|')})/`;
const ELECTRON = { regex: '^electron$', message: 'Only electron/ imports Electron.' };

/** The layers of docs/architecture.md. */
function layer(files, ...patterns) {
  return {
    files,
    rules: {
      '@typescript-eslint/no-restricted-imports': [
        'error',
        { patterns: patterns.map((pattern) => (typeof pattern === 'string' ? { regex: pattern } : pattern)) },
      ],
    },
  };
}

export default ts.config(
  { ignores: ['dist', 'release'] },
  js.configs.recommended,
  ts.configs.recommended,
  vue.configs['flat/essential'],
  { languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    files: ['**/*.vue'],
    languageOptions: { parserOptions: { parser: ts.parser } },
    rules: { 'no-undef': 'off', 'vue/no-v-html': 'error' },
  },
  { rules: { eqeqeq: ['error', 'smart'], 'prefer-const': ['error', { destructuring: 'all' }] } },
  {
    files: ['**/*.ts', '**/*.vue'],
    ignores: ['test/**'],
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  layer(
    ['core/**'],
    ELECTRON,
    '^node:',
    '^(sharp|vue|onnxruntime-node)$',
    folder('models', 'main', 'electron', 'renderer', 'build'),
  ),
  {
    files: ['core/**'],
    rules: { 'no-restricted-globals': ['error', 'window', 'document', 'process', 'Buffer', 'fetch'] },
  },
  layer(['models/**'], ELECTRON, folder('main', 'electron', 'renderer', 'build')),
  layer(['main/**'], ELECTRON, folder('electron', 'renderer', 'build')),
  layer(['electron/**'], folder('core', 'models', 'renderer', 'build')),
  layer(['renderer/**'], ELECTRON, '^node:', folder('models', 'electron', 'build'), {
    regex: folder('main'),
    allowTypeImports: true,
  }),
);
