// The page on which a reader has any derivation checked.
import { Checker, warmUp } from "./checking.js";
import { asWords, latexOf } from "./latex.js";
import { Lines, linesIn } from "./lines.js";
import { connect, part } from "./parts.js";
import { alphabet, reading } from "./showing.js";
import { addSymbols, type } from "./symbols.js";
import { limits } from "../typed/notation.js";

const KEY = "answer:own-derivation";
const GREEK = ["theta", "lambda", "alpha", "beta", "mu"];
const IN_WORDS = /\s(is|are|be|from)\s|\.\.|…/;

/** @param {HTMLElement} box */
export function enlivenHomework(box) {
  const checker = new Checker(part(box, ".exercise-verdict"));
  const lists = /** @type {NodeListOf<HTMLElement>} */ (box.querySelectorAll(".working-lines"));
  const results = /** @type {HTMLSelectElement} */ (part(box, "select"));
  let known = alphabet({});
  /** @type {HTMLInputElement | undefined} */
  let focused;
  /** @type {Map<string, string>} how the checker read each line of what is given */
  const understood = new Map();

  /** @param {string} text */
  const givenTex = (text) => understood.get(text) ?? (IN_WORDS.test(text) ? "" : reading(text, known)?.tex);
  const given = new Lines(lists[0], {
    preview: givenTex,
    focused: (input) => (focused = input),
    entered: (line) => check(() => given.heardOf(line)),
    edited() {
      lines.withdraw();
      keep();
    },
  });
  const lines = new Lines(lists[1], {
    preview: (text) => reading(text, known)?.tex,
    focused: (input) => (focused = input),
    entered: (line) => check(() => lines.heardOf(line)),
    edited: keep,
  });
  const target = () => (focused?.isConnected ? focused : lines.lastInput);

  // A derivation from a link lives in the address, so that it never takes the place of one's own.
  const linked = () => new URLSearchParams(location.hash.slice(1));
  const isLinked = () => linked().has("lines");
  const hash = () => `#${new URLSearchParams({ given: given.texts.join("\n").trim(), lines: lines.texts.join("\n").trim() })}`;

  function keep() {
    checker.withdraw();
    if (isLinked()) history.replaceState(null, "", hash());
    else logitlab.work.set(KEY, { given: given.texts, lines: lines.texts });
    warmUp();
  }

  function restore() {
    const fromLink = (/** @type {string} */ name) => (linked().get(name) ?? "").split("\n");
    const kept = isLinked() ? { given: fromLink("given"), lines: fromLink("lines") } : logitlab.work.get(KEY);
    const texts = [linesIn(kept?.given), linesIn(kept?.lines)];
    const isTooLong = isLinked() && texts.some((list) => list.filter(Boolean).length > limits.lines);
    [given.texts, lines.texts] = isTooLong ? [[], []] : texts.map((list) => list.filter(Boolean));
    part(box, ".homework-shared").hidden = !isLinked();
    checker.withdraw();
    if (isTooLong) checker.announce({ status: "unreadable", message: `The link has more than ${limits.lines} lines.` }, "");
  }

  async function check(heard = () => "") {
    const texts = [given.texts, lines.texts];
    const checked = await checker.check("logitlab.exercises.working.homework.check", ...texts);
    if (!checked) return;
    known = alphabet(checked.words);
    texts[0].forEach((text, n) => checked.given[n]?.tex && understood.set(text, checked.given[n].tex));
    if (given.show(texts[0], checked.given) && lines.show(texts[1], checked.lines)) checker.announce(checked, heard());
    else checker.withdraw();
  }

  /** @param {string} text */
  async function copy(text, note = "") {
    const shown = Object.assign(part(box, ".homework-copy"), { value: text, hidden: false });
    const copied = await navigator.clipboard?.writeText(text).then(() => true, () => false);
    part(box, ".homework-copied").textContent = `${copied ? "Copied." : "Copy it from the box below."} ${note}`;
    if (!copied) shown.focus();
  }

  restore();
  window.addEventListener("hashchange", () => {
    restore();
    if (isLinked()) box.scrollIntoView();
  });
  logitlab.work.watch((key) => key === KEY && !isLinked() && restore());
  addSymbols(part(box, ".working-symbols"), GREEK, target);
  connect(box, {
    check: () => check(),
    add: () => lines.add(),
    "add-given": () => given.add(),
    link: () => copy(new URL(hash(), location.href).href),
    latex() {
      const premises = given.texts.filter(Boolean).map((text) => givenTex(text) || asWords(text));
      const unread = lines.texts.findIndex((text) => !reading(text, known));
      copy(latexOf(premises, lines.texts, known), unread < 0 ? "" : `Line ${unread + 1} could not be read, and went in as words.`);
    },
    clear() {
      if (!confirm("Clear this derivation?")) return;
      [given.texts, lines.texts] = [[], []];
      keep();
    },
    cite() {
      const input = lines.holding(focused);
      input.setSelectionRange(input.value.length, input.value.length);
      type(input, ` # by ${results.value}`);
    },
  });
  results.disabled = false;
}
