// Reads mathematics as people type it. The text becomes a tree, and is never run.
import { isLeaf, limits, notation, Unreadable } from "./notation.js";
import { Parser } from "./parser.js";
import { writtenOut } from "./scalars.js";
import { refuseIfLong, tidy } from "./tidying.js";

/** @typedef {import("./notation.js").Tree} Tree */
/** @typedef {import("./notation.js").Vocabulary} Vocabulary */
/** @typedef {import("./parser.js").Sides} Sides */

const GROUPED_DIGITS = /^[^()]*[0-9],[0-9]/;

/**
 * What a line of a derivation says, and the reader's words at its end.
 * @param {string} text
 * @param {Vocabulary} known
 */
export function readLine(text, known) {
  refuseIfLong(text);
  text = text.replace(new RegExp(notation.lead_in), "");
  const end = new RegExp(notation.remark).exec(text)?.index ?? text.length;
  const mathematics = tidy(text.slice(0, end), known);
  const remark = text.slice(end).replace(/^[ ,#/]+|[ ,#/]+$/g, "");
  return { sides: mathematics.trim() ? sides(mathematics, known) : [], remark };
}

/**
 * The sides of `a = b = c`, less a first that only names the answer, as `y =` does.
 * @param {string} typed
 * @param {Vocabulary} known
 */
export function readAnswer(typed, known) {
  let text = tidy(typed, known);
  const [label] = new RegExp(notation.label).exec(text) ?? [];
  if (label && !isAValue(label.slice(0, -1), known)) text = text.slice(label.length);
  if (GROUPED_DIGITS.test(text)) throw new Unreadable("grouped_digits");
  const found = sides(text, known);
  const [other] = found.find(([mark]) => mark !== "" && mark !== "=") ?? [];
  if (other) throw new Unreadable(other === "and" && text.includes(",") ? "comma" : "equation");
  return found.map(([, tree]) => shallow(writtenOut(tree, known)));
}

/**
 * @param {string} text
 * @param {Vocabulary} known
 */
function isAValue(text, known) {
  try {
    const tree = writtenOut(sides(text, known)[0][1], known);
    return !isLeaf(tree) && tree.length > 1;
  } catch (error) {
    if (error instanceof Unreadable) return false;
    throw error;
  }
}

/** @type {(text: string, known: Vocabulary) => Sides} */
const sides = (text, known) => new Parser(text, known).sides().map(([mark, tree]) => [mark, shallow(tree)]);

/** @param {Tree} tree returned, unless it is too deep for what walks it later */
function shallow(tree, depth = 0) {
  if (depth > limits.depth) throw new Unreadable("too_deep");
  for (const branch of isLeaf(tree) ? [] : tree.slice(1)) shallow(branch, depth + 1);
  return tree;
}
