// Writes out a typed answer's sums and subscripts, leaving a formula in plain variables.
import { headOf, isLeaf, isNumeral, limits, parts, Unreadable } from "./notation.js";
import { unknownName } from "./tokens.js";

/** @typedef {import("./notation.js").Tree} Tree */
/** @typedef {import("./notation.js").Vocabulary} Vocabulary */

const UNEVALUATED = ["diff", "nabla", "prime", "call", "integral", "limit"];
const NOT_SCALAR = new Map(Object.entries({ transpose: "T", delta: "delta", infinity: "∞" }));

/**
 * @param {Tree} tree
 * @param {Vocabulary} known
 * @param {Map<string, string>} letters the values of the indices of the sums around it
 * @returns {Tree}
 */
export function writtenOut(tree, known, letters = new Map()) {
  if (isLeaf(tree)) return isNumeral(tree) ? tree : (letters.get(tree) ?? variable(tree, known));
  const [head, ...given] = tree;
  if (UNEVALUATED.includes(head)) throw new Unreadable("unevaluated");
  const word = NOT_SCALAR.get(head);
  if (word) throw unknownName(word, known);
  if (head === "index") {
    if (!given.every(isLeaf)) throw new Unreadable("unknown_character", { word: "_" });
    const [base, ...indices] = given;
    return variable(`${base}_${indices.map((one) => letters.get(one) ?? one).join("")}`, known);
  }
  if (head === "sum" || head === "product") {
    const [body, [how, ...span]] = given;
    const taken = how === "range" ? values(body, span, known, letters) : [];
    if (!taken.length) throw new Unreadable("sum_range", { limit: limits.terms });
    const terms = taken.map((n) => writtenOut(body, known, new Map([...letters, [span[0], String(n)]])));
    if (terms.flatMap(parts).length > limits.characters) throw new Unreadable("too_deep");
    return ["group", terms.reduce((a, b) => [head === "sum" ? "+" : "*", a, b])];
  }
  return [head === "·" ? "*" : head, ...given.map((one) => writtenOut(one, known, letters))];
}

/**
 * @param {string} written
 * @param {Vocabulary} known
 */
function variable(written, known) {
  const [kind, name, axes] = known.get(written) ?? ["", "", 0];
  if (kind !== "variable" || axes) throw unknownName(written, known);
  return name;
}

/**
 * @param {Tree} body
 * @param {Tree[]} span
 * @param {Vocabulary} known
 * @param {Map<string, string>} letters
 */
function values(body, span, known, letters) {
  if (span.length === 3 && span.every(isLeaf)) {
    const ends = span.slice(1).map((end) => letters.get(end) ?? end);
    const [first, last] = ends.map(Number);
    if (ends.every((end) => /^[0-9]{1,9}$/.test(end)) && last - first < limits.terms) return counted(first, last);
  }
  const base = parts(body).find((part) => headOf(part) === "index" && part.length === 3 && span.length === 1 && part[2] === span[0])?.[1];
  let count = 0;
  while (base && isLeaf(base) && known.has(`${base}_${count + 1}`)) count += 1;
  return counted(1, count);
}

/** @type {(first: number, last: number) => number[]} */
const counted = (first, last) => Array.from({ length: last - first + 1 }, (_, n) => first + n);
