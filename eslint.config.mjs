import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import globals from 'globals';
import tseslint from 'typescript-eslint';

const TESTS = ['**/*.test.*', 'e2e/**'];

/** Keeps imports pointing one way. */
function forbid(folder, group) {
  return {
    files: [`${folder}/**`],
    ignores: TESTS,
    rules: { 'no-restricted-imports': ['error', { patterns: [{ group }] }] },
  };
}

export default tseslint.config(
  { ignores: ['dist', '.cache', '.carry'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  { languageOptions: { globals: globals.node }, rules: { eqeqeq: 'error' } },
  { files: ['renderer/**', 'e2e/**'], languageOptions: { globals: globals.browser } },
  { files: ['renderer/**'], ...reactHooks.configs.flat.recommended },
  {
    files: ['**/*.ts', '**/*.tsx'],
    ignores: TESTS,
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  forbid('core', ['**/engine/**', '**/cli/**', '**/electron/**', '**/renderer/**', 'node:*', 'koffi']),
  forbid('engine', ['**/cli/**', '**/electron/**', '**/renderer/**']),
  forbid('renderer', ['**/engine/**', '**/cli/**', '**/electron/**', 'node:*']),
);
