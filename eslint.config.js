import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["dist", "target", "pkg/turnlight-wasm.js", "pkg/turnlight-scorer.js"] },
  js.configs.recommended,
  { rules: { eqeqeq: ["error", "smart"], "no-var": "error", "prefer-const": "error" } },
  { languageOptions: { globals: globals.browser } },
  // Tests and benchmarks run in Node and hand functions to the browser, so they see both.
  { ignores: ["www/**", "pkg/**", "crates/**"], languageOptions: { globals: globals.node } },
];
