// Brings Unicode, LaTeX and Python's spellings to one plain form, before anything is parsed.
import { limits, notation, Unreadable } from "./notation.js";

const COMMAND = /\\([dtc]?frac|sqrt)(?![A-Za-z])/;
const ROOT = /^\s*\[([^\]]*)\]/;
const BARE_ARGUMENT = /^\s*(\\[A-Za-z]+|[^\s{}\\])/u;
const PARTIAL = /^\s*(\\partial|∂)/;
const DIFFERENTIAL = /^\s*(\\partial|∂|d(?!elta|et\b|ot\b|iff\b))/;

/**
 * Where the known words make d a name, a fraction that begins with it is no derivative.
 * @param {string} text
 * @param {import("./notation.js").Vocabulary} known
 */
export function tidy(text, known) {
  refuseIfLong(text);
  const d = (known.get("d")?.[0] ?? "keyword") === "keyword" ? DIFFERENTIAL : PARTIAL;
  const normal = rewritten(text.trim().replace(/\s+/g, " "), "raised_and_lowered").normalize("NFKC");
  return rewritten(withoutCommands(rewritten(normal, "latex"), d), "plain");
}

/** @param {string} text */
export function refuseIfLong(text) {
  if ([...text].length > limits.characters) throw new Unreadable("too_long", { limit: limits.characters });
}

/**
 * @param {string} text
 * @param {string} rules
 */
function rewritten(text, rules) {
  for (const [pattern, replacement] of notation[rules]) {
    text = text.replace(new RegExp(pattern, "g"), replacement.replace(/\\(\d)/g, "$$$1"));
  }
  return text;
}

/**
 * @param {string} text
 * @param {RegExp} differential
 */
function withoutCommands(text, differential) {
  for (let command; (command = COMMAND.exec(text)); ) {
    const [written, name] = command;
    const after = text.slice(command.index + written.length);
    const root = name === "sqrt" ? ROOT.exec(after) : null;
    const [first, rest] = argument(after.slice(root?.[0].length), name);
    const before = text.slice(0, command.index);
    if (name === "sqrt") {
      text = before + (root ? `{{${first}}^{1/{${root[1]}}}}` : ` sqrt{${first}}`) + rest;
    } else {
      const [second, end] = argument(rest, name);
      text = before + fraction(first, second, differential) + end;
    }
  }
  return text;
}

/**
 * @param {string} top
 * @param {string} bottom
 * @param {RegExp} differential
 */
function fraction(top, bottom, differential) {
  const isDerivative = differential.test(top) && differential.test(bottom) && !bottom.includes("/");
  return isDerivative ? ` ${top}/{${bottom}} ` : `{{${top}}/{${bottom}}}`;
}

/**
 * @param {string} text
 * @param {string} command
 * @returns {[string, string]} what LaTeX takes for the next argument, and what is left
 */
function argument(text, command) {
  const bare = BARE_ARGUMENT.exec(text);
  if (bare) return [bare[1], text.slice(bare[0].length)];
  const braced = text.trimStart();
  for (let end = 0, depth = 0; braced[0] === "{" && end < braced.length; end += 1) {
    depth += Number(braced[end] === "{") - Number(braced[end] === "}");
    if (!depth) return [braced.slice(1, end), braced.slice(end + 1)];
  }
  throw new Unreadable("latex_argument", { word: command });
}
