import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['build*/', '**/node_modules/'] },
  js.configs.recommended,
  {
    languageOptions: { globals: { ...globals.browser, ...globals.worker } },
    rules: {
      curly: 'error',
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      'max-len': ['error', { code: 110, ignoreRegExpLiterals: true }],
      'no-eval': 'error',
      'no-new-func': 'error',
      'no-var': 'error',
      'prefer-const': 'error',
    },
  },
  { files: ['tests/**'], languageOptions: { globals: globals.node } },
];
