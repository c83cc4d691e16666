// Puts mathematics and messages on the page. What a reader typed goes in only as text.
import { constants, notation, pieces, Unreadable, vocabulary } from "../typed/notation.js";
import { readLine } from "../typed/reading.js";
import { lineTex } from "../typed/typesetting.js";

/** @typedef {Record<string, import("../typed/notation.js").Word>} Words */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...(Node | string)} children
 */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @param {string} tex */
export function formula(tex) {
  const span = element("span", { className: "math" }, `\\(${tex}\\)`);
  logitlab.typeset(span);
  return span;
}

/** @param {string} markdown with nothing in it but $mathematics$ and `` code `` */
export const message = (markdown) =>
  pieces(markdown).map((piece) => {
    if (typeof piece === "string") return piece;
    return "tex" in piece ? formula(piece.tex) : element("code", {}, piece.code);
  });

/**
 * What may be typed in a derivation: any free letter, and the setting's own names.
 * @param {Words} own
 */
export function alphabet(own) {
  /** @type {Words} */
  const words = {};
  for (const name of notation.array_functions) words[name] = ["callable", name, 0];
  for (const name of [...Object.keys(notation.greek), ..."abcfghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"]) {
    if (Object.hasOwn(constants, name) || ["delta", "sigma", "Sigma"].includes(name)) continue;
    words[name] = words[notation.greek[name] ?? name] = [/^[i-n]$/.test(name) ? "index" : "letter", name, 0];
  }
  return vocabulary({ ...words, ...own });
}

/**
 * @param {string} text
 * @param {import("../typed/notation.js").Vocabulary} known
 * @returns {{tex: string, remark: string} | null} null if the line cannot be read as it stands
 */
export function reading(text, known) {
  try {
    const { sides, remark } = readLine(text, known);
    return { tex: lineTex(sides), remark };
  } catch (error) {
    if (error instanceof Unreadable) return null;
    throw error;
  }
}
