import tseslint from "typescript-eslint";

export default tseslint.config(
  { ignores: ["dist", "eslint.config.mjs"] },
  tseslint.configs.recommendedTypeChecked,
  { languageOptions: { parserOptions: { projectService: true } } },
  // The test runner awaits the promise that each `test` returns.
  { files: ["test/**"], rules: { "@typescript-eslint/no-floating-promises": "off" } },
);
