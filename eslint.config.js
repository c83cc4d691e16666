import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["**/static/", ".venv/", "_build/", "build/", "drafts/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  {
    files: ["lib/logitlab/site/browser/**"],
    languageOptions: { globals: { ...globals.browser, logitlab: "readonly", PYTHON_PARTS: "readonly" } },
  },
  { files: ["**/*.cjs"], languageOptions: { globals: globals.node } },
];
