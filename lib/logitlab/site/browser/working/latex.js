// Writes a reader's derivation as LaTeX that needs only amsmath.
import { reading } from "./showing.js";

const FIRST_RELATION = /^(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\})*?(?=[=<>]|\\(?:le|ge|ne) )/;
/** @type {Record<string, string>} */
const SPELT_OUT = { "\\": "\\textbackslash{}", "^": "\\textasciicircum{}", "~": "\\textasciitilde{}" };

/** @param {string} text */
export const asWords = (text) => `\\text{${text.replace(/[\\^~{}$&#%_]/g, (sign) => SPELT_OUT[sign] ?? `\\${sign}`)}}`;

/**
 * @param {string[]} given each as TeX
 * @param {string[]} lines each as typed
 * @param {import("../typed/notation.js").Vocabulary} known
 */
export function latexOf(given, lines, known) {
  const rows = lines
    .filter((text) => text.trim())
    .map((text) => {
      const { tex: read, remark } = reading(text, known) ?? { tex: "", remark: text };
      const tex = /ln/.test(text) ? read.replace(/\\log(?!_)/g, "\\ln") : read;
      const left = FIRST_RELATION.exec(tex)?.[0] ?? "";
      return `  ${left}&${tex.slice(left.length)}${remark ? ` && ${asWords(remark)}` : ""}`;
    });
  const premises = given.length ? `Given:\n\\begin{gather*}\n  ${given.join(" \\\\\n  ")}\n\\end{gather*}\n` : "";
  return `${premises}\\begin{align*}\n${rows.join(" \\\\\n")}\n\\end{align*}\n`;
}
