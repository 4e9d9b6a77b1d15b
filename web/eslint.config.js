import js from '@eslint/js';
import typescript from 'typescript-eslint';

const markup = ['innerHTML', 'outerHTML', 'insertAdjacentHTML'];

export default typescript.config(
  js.configs.recommended,
  {
    files: ['src/**/*.ts'],
    extends: typescript.configs.recommendedTypeChecked,
    languageOptions: { parserOptions: { project: true } },
    rules: {
      'max-len': ['error', 120],
      'no-restricted-properties': ['error', ...markup.map((property) => ({ property, message: 'Names stay text.' }))],
    },
  },
  {
    files: ['tests/*.js'],
    rules: { 'no-undef': 'off' }, // parts of them run in the browser
  },
);
