import js from "@eslint/js";
import ts from "typescript-eslint";

export default ts.config(
  js.configs.recommended,
  { rules: { curly: "error", eqeqeq: "error", "prefer-const": "error" } },
  {
    files: ["plugins/vscode/src/*.ts"],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
  },
  {
    files: ["tests/dap/*.js"],
    languageOptions: { sourceType: "commonjs" },
    rules: { "no-undef": "off" }, // TypeScript checks that, and knows Node's globals
  },
);
