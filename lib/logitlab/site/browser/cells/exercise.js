// A code exercise. Its verdict is shown by static/exercises.js, like every other.
import { find } from "./dom.js";
import { Runner } from "./runner.js";

/** @import { Outcome } from "./runner.js" */

export class CodeExercise extends Runner {
  #form;
  #name;

  /** @param {HTMLElement} box */
  constructor(box) {
    super(find(box, ".cell-tools"), find(box, ".exercise-code"));
    this.#form = find(box, "form");
    this.#name = box.dataset.exercise;
    // Where Python cannot start, the reader still ticks the exercise by hand.
    find(box, ".exercise-done").hidden = location.protocol !== "file:";
  }

  /**
   * @param {(event: any) => void} listener
   * @param {string[]} sources
   */
  call(listener, sources) {
    const exercise = [this.number, this.#name, this.tools.dataset.function];
    return logitlab.python.stream("logitlab.page.marking.mark", listener, sources, ...exercise, this.code.text);
  }

  run() {
    logitlab.verdicts.withdraw(this.#form);
    return super.run();
  }

  /** @param {Outcome} outcome */
  end(outcome) {
    super.end(outcome);
    if (outcome.verdict) logitlab.verdicts.announce(this.#form, outcome.verdict);
  }

  /** @param {boolean} isKept */
  changed(isKept) {
    super.changed(isKept);
    logitlab.verdicts.withdraw(this.#form);
  }

  reset() {
    logitlab.verdicts.withdraw(this.#form);
    return super.reset();
  }
}
