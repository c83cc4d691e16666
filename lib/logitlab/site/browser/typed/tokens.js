// Cuts tidied text into words, one at a time, since what a word means depends on where it stands.
import { notation, Unreadable, variableTex } from "./notation.js";

/** @typedef {import("./notation.js").Vocabulary} Vocabulary */
/** @typedef {{kind: string, word: string, name: string, axes: number}} Token */

const NUMERAL = /^(?:[0-9]+\.?[0-9]*|\.[0-9]+)/;
const WORD = /^[\p{L}\p{N}_]+/u;
/** @type {[string, RegExp][]} */
const MARKS = notation.marks.map((/** @type {string[]} */ [name, pattern]) => [name, new RegExp(`^(?:${pattern})`)]);
const LONGEST_QUOTED = 40; // characters of an unknown word

/** @type {(kind: string, word: string, name?: string, axes?: number) => Token} */
const token = (kind, word, name = "", axes = 0) => ({ kind, word, name, axes });

export class Tokens {
  at = 0;

  /**
   * @param {string} text
   * @param {Vocabulary} known
   */
  constructor(text, known) {
    this.text = text;
    this.known = new Map(known);
  }

  peek() {
    const start = this.#start();
    const rest = this.text.slice(start);
    if (!rest) return token("end", "");
    const word = longest(rest, this.known);
    for (const [name, pattern] of MARKS) {
      const [mark] = pattern.exec(rest) ?? [""];
      if (mark.length > word.length) return token(mark === "," ? "," : "mark", mark, name);
    }
    const [kind, name, axes] = this.known.get(word) ?? [];
    if (kind) return token(kind, word, name, axes);
    const [numeral] = NUMERAL.exec(rest) ?? [];
    if (numeral) return token("numeral", numeral, numeral);
    const sign = rest[0].replace(/[[{]/, "(").replace(/[\]}]/, ")");
    if ("+-*·/^_',|@()".includes(sign)) return token(sign, rest[0]);
    throw this.unknown(start);
  }

  take() {
    const next = this.peek();
    this.at = this.#start() + next.word.length;
    return next;
  }

  /** @param {string} pattern matched right here, with no space skipped */
  sees(pattern) {
    return Object.assign(new RegExp(pattern, "y"), { lastIndex: this.at }).exec(this.text);
  }

  /** @param {string} pattern */
  skip(pattern) {
    const found = this.sees(pattern);
    this.at += found?.[0].length ?? 0;
    return found;
  }

  /** @param {number} at a place in the word that is not known */
  unknown(at) {
    const rest = this.text.slice(at);
    if (!WORD.test(rest)) return new Unreadable("unknown_character", { word: [...rest][0] });
    const before = /\p{L}*$/u.exec(this.text.slice(0, at))?.[0];
    return unknownName(WORD.exec(before + rest)?.[0] ?? "", this.known);
  }

  #start() {
    return this.text.length - this.text.slice(this.at).trimStart().length;
  }
}

/**
 * @param {string} word
 * @param {Vocabulary} known
 */
export function unknownName(word, known) {
  const own = [...known.values()].filter(([kind, name, axes]) => kind === "variable" && !(axes && known.has(`${name}_1`)));
  const variables = [...new Set(own.map(([, name]) => variableTex(name)))].join(", ");
  const quoted = [...word].slice(0, LONGEST_QUOTED).join("");
  return new Unreadable(variables ? "unknown_name" : "unknown_word", { word: quoted, variables });
}

/**
 * @param {string} text
 * @param {Vocabulary} known
 */
function longest(text, known) {
  // log2(x) has base 2, but log2 alone is the logarithm of 2.
  const fits = (/** @type {string} */ word) => text.startsWith(/^[Ll]og(2|10)$/.test(word) ? `${word}(` : word);
  return [...known.keys()].filter((word) => fits(word) && known.get(word)?.[0] !== "split").reduce((a, b) => (b.length > a.length ? b : a), "");
}
