// An exercise in which the reader writes a derivation.
import { Checker, warmUp } from "./checking.js";
import { Lines, linesIn } from "./lines.js";
import { connect, part } from "./parts.js";
import { alphabet, element, reading } from "./showing.js";
import { addSymbols } from "./symbols.js";

/** @param {HTMLElement} exercise */
export function enlivenExercise(exercise) {
  const [answer, solved] = ["answer", "solved"].map((kind) => `${kind}:${exercise.dataset.exercise}`);
  const { task, words } = JSON.parse(part(exercise, ".working script").textContent ?? "");
  const known = alphabet(words);
  const checker = new Checker(part(exercise, ".exercise-verdict"));
  /** @type {HTMLInputElement | undefined} */
  let focused;

  const lines = new Lines(part(exercise, ".working-lines"), {
    preview: (text) => reading(text, known)?.tex,
    focused: (input) => (focused = input),
    entered: check,
    edited() {
      checker.withdraw();
      if (lines.texts.some(Boolean)) logitlab.work.set(answer, lines.texts);
      else logitlab.work.remove(answer);
      warmUp();
    },
  });

  /** @param {number} slip */
  function explain(slip) {
    const template = /** @type {HTMLTemplateElement} */ (part(exercise, `[data-feedback="${slip}"]`));
    const holder = element("div", {}, template.content.cloneNode(true));
    logitlab.typeset(holder);
    return holder;
  }

  async function check(line = -1) {
    const texts = lines.texts;
    const verdict = await checker.check("logitlab.exercises.derive.mark", task, texts);
    if (!verdict) return;
    if (!lines.show(texts, verdict.lines ?? [], explain)) return checker.withdraw();
    checker.announce(verdict, lines.heardOf(line));
    if (verdict.status !== "right") return;
    logitlab.work.set(solved, true);
    logitlab.work.announce(solved);
  }

  function restore() {
    lines.texts = linesIn(logitlab.work.get(answer));
    checker.withdraw();
  }

  restore();
  logitlab.work.watch((key) => key === answer && restore());
  const names = Object.values(words).filter(([kind]) => kind !== "split").map(([, name]) => name);
  addSymbols(part(exercise, ".working-symbols"), names, () => (focused?.isConnected ? focused : lines.lastInput));
  connect(exercise, { check: () => check(), add: () => lines.add() });
}
