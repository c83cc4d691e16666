// Shows how an expression was read.
import { constants, functions, headOf, isLeaf, isNumeral, notation, ungrouped, variableTex } from "./notation.js";

/** @typedef {import("./notation.js").Tree} Tree */

const { raw } = String;
/** @type {Record<string, string>} */
const JOINS = { "+": " + ", "-": " - ", "*": raw` \cdot `, "·": raw` \cdot `, "@": raw`\,` };
const MARKS = new Map(notation.marks.map((/** @type {string[]} */ [name, , shown]) => [name, shown]));
const REACHING = ["sum", "product", "limit", "nabla"]; // these take in whatever stands to their right

/** @param {import("./parser.js").Sides} sides */
export function lineTex(sides) {
  const shown = sides.map(([mark, tree]) => `${MARKS.get(mark) ?? ""} ${tex(tree)}`).join(" ");
  return shown.trim().replace(/^\\quad/, "").replace(/^\\text\{with \}/, raw`\text{let }`);
}

/**
 * @param {Tree} tree
 * @returns {string} TeX that keeps the reader's own order and brackets
 */
export function tex(tree) {
  if (isLeaf(tree)) return isNumeral(tree) ? tree : variableTex(tree);
  const [head, left, right] = tree;
  if (Object.hasOwn(constants, head)) return constants[head].tex;
  if (Object.hasOwn(functions, head) && left) {
    const [inside, template] = [tree.slice(1).map(bare).join(", "), functions[head].tex];
    return template.includes("#") ? template.split("#").join(inside) : template + bracketed(inside);
  }
  switch (head) {
    case "group":
      return headOf(ungrouped(left)) === "/" ? bare(left) : bracketed(bare(left));
    case "neg":
      return `-${afterOperator(left)}`;
    case "/":
      if (["*", "·"].includes(headOf(left))) return tex([left[0], left[1], ["/", left[2], right]]); // a/b * c/d is two fractions
      return raw`\frac{${bare(left)}}{${bare(right)}}`;
    case "^":
      return `${headOf(left) === "index" ? tex(left) : `{${base(left)}}`}^{${bare(right)}}`;
    case "+":
    case "-":
      return tex(left) + JOINS[head] + afterOperator(right);
    case "*":
    case "·":
    case "@": {
      const [first, second] = [closed(left), afterOperator(right)];
      const isMixedNumber = /[0-9]$/.test(first) && /^\\frac\{[0-9]/.test(second);
      return first + JOINS[/^[0-9]/.test(second) || isMixedNumber ? "*" : head] + second;
    }
  }
  return beyondArithmetic(tree);
}

/** @param {any[]} tree */
function beyondArithmetic([head, first, ...rest]) {
  switch (head) {
    case "index":
      return `{${base(first)}}_{${subscript(rest)}}`;
    case "delta":
      return raw`\delta_{${subscript([first, ...rest])}}`;
    case "transpose":
      return raw`{${base(first)}}^{\top}`;
    case "prime":
      return headOf(first) === "prime" ? `${tex(first)}'` : `{${base(first)}}'`;
    case "call":
      return tex(first) + bracketed(rest.map(bare).join(", "));
    case "sum":
    case "product": {
      const term = ["+", "-"].includes(headOf(first)) ? ["group", first] : first; // from sum(a + b, k)
      return `${head === "sum" ? raw`\sum` : raw`\prod`}${span(rest[0])} ${tex(term)}`;
    }
    case "integral": {
      const [, letter, low, high] = rest[0];
      return raw`\int${low ? `_{${bare(low)}}^{${bare(high)}}` : ""} ${tex(first)}\,d${tex(letter)}`;
    }
    case "limit": {
      const [letter, point, side] = rest;
      return raw`\lim_{${tex(letter)} \to {${bare(point)}}${side ? `^${side[0]}` : ""}} ${tex(first)}`;
    }
    case "nabla":
      return raw`\nabla_{${subscript(rest)}} ${tex(first)}`;
    case "diff":
      return derivative(first, rest);
  }
  return head === "infinity" ? raw`\infty` : functionTex(head);
}

/**
 * @param {Tree} body
 * @param {Tree[]} wrt
 */
function derivative(body, wrt) {
  const d = wrt.some((one) => headOf(one) === "index") ? raw`\partial ` : "d ";
  const order = wrt.length > 1 ? `^${wrt.length} ` : "";
  const shown = wrt.map(tex);
  const bottom = order && new Set(shown).size === 1 ? `${d}{${shown[0]}}${order}` : shown.map((one) => d + one).join(raw`\,`);
  if (["", "index"].includes(headOf(body))) return raw`\frac{${d}${order}${tex(body)}}{${bottom}}`;
  return raw`\frac{${d}${order}}{${bottom}}\left[${bare(body)}\right]`;
}

/** @param {Tree[]} range */
function span([how, ...given]) {
  const [letter = "", first, last] = given.map(bare);
  if (how === "except") return raw`_{${letter} \ne ${first}}`;
  return last ? `_{${letter}=${first}}^{${last}}` : `_{${letter}}`;
}

/** @param {Tree[]} indices */
function subscript(indices) {
  const areLetters = indices.every((one) => isLeaf(one) && /^\p{L}+$/u.test(one));
  return indices.map(bare).join(areLetters ? " " : ",");
}

/** @param {Tree} tree about to be raised or lowered */
function base(tree) {
  const needsBrackets = ["/", "diff", "integral", ...REACHING].includes(headOf(ungrouped(tree)));
  return needsBrackets ? bracketed(bare(tree)) : tex(tree);
}

/** @param {Tree} tree a left factor, whose last sum must be seen to have ended */
function closed(tree) {
  if (REACHING.includes(headOf(tree))) return bracketed(tex(tree));
  const endsOpen = ["*", "·", "@", "neg"].includes(headOf(tree)) && REACHING.includes(headOf(tree.at(-1)));
  return tex(endsOpen ? [...tree.slice(0, -1), ["group", tree.at(-1)]] : tree);
}

/** @param {Tree} tree */
function afterOperator(tree) {
  const shown = tex(tree);
  return shown.startsWith("-") ? bracketed(shown) : shown;
}

/** @type {(name: string) => string} */
export const functionTex = (name) => functions[name].tex.replace("#", raw`\,\cdot\,`);
/** @type {(tree: Tree) => string} */
const bare = (tree) => tex(ungrouped(tree));
/** @type {(inside: string) => string} */
const bracketed = (inside) => (/\\(frac|left|sum|prod|int)/.test(inside) ? raw`\left(${inside}\right)` : `(${inside})`);
