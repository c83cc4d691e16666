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
  {
    // These are joined into one script inside a page, so that the page is a single file.
    files: ["lib/logitlab/classroom/reports/scripts/**"],
    languageOptions: { sourceType: "script", globals: globals.browser },
  },
  { files: ["**/*.cjs", "**/*.mjs"], languageOptions: { globals: globals.node } },
];
