import js from "@eslint/js";
import globals from "globals";

// Paths are from the repository's root, where `make lint` runs it.
export default [
  js.configs.recommended,
  { files: ["tests/**/*.js"], languageOptions: { globals: globals.node } },
  {
    files: ["src/web/page/**/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      // Names come from other people, and must stay text.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
      ],
    },
  },
];
