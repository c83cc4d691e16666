// Hands the reader of typed mathematics to the marker's scripts in static/exercises/.
import { headOf, isLeaf, isNumeral, notation, parts, say, ungrouped, Unreadable, vocabulary } from "./notation.js";
import { readAnswer } from "./reading.js";
import { functionTex, tex } from "./typesetting.js";

/** @type {(text: string, words: Record<string, import("./notation.js").Word>) => unknown[]} */
const read = (text, words) => readAnswer(text, vocabulary(words));
/** @type {(tree: import("./notation.js").Tree) => boolean} */
const isE = (tree) => headOf(ungrouped(tree)) === "e";

Object.assign(logitlab, { typed: { notation, say, Unreadable, read, isLeaf, isNumeral, isE, parts, tex, functionTex } });
