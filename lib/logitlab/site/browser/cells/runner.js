// The buttons under a piece of code, and one run of it from the press to the last output.
import { Code } from "./code.js";
import { element, find } from "./dom.js";
import { Result } from "./result.js";

/** @import { Piece } from "./result.js" */
/** @typedef {{error?: string, cell?: number, verdict?: object}} Outcome */

const NOT_KEPT = "This browser will not keep your edit once the page is closed.";
const EARLIER = "Running the earlier code that this needs…";

/** @type {Runner[]} those that have been pressed and have not ended; Python is with the first */
const queue = [];

logitlab.python.watch((progress) => queue[0]?.say(progress?.text ?? "Running…", progress?.fraction));

/** A cell and an exercise differ in `call`, and in what they do at `begin`, `end` and `changed`. */
export class Runner {
  #status = element("span", "cell-status");
  #bar = element("progress", "");
  hasRun = false;

  /**
   * @param {HTMLElement} tools
   * @param {HTMLElement} frame holds the highlighted code
   */
  constructor(tools, frame) {
    this.tools = tools;
    this.number = Number(tools.dataset.cell);
    this.result = new Result(tools);
    this.code = new Code(frame, tools.dataset.key ?? "", {
      run: () => this.run(),
      changed: (isKept) => this.changed(isKept),
      failed: (message) => this.say(message),
    });
    this.#status.setAttribute("role", "status");
    this.#bar.setAttribute("aria-label", "Download");
    this.#bar.hidden = true;
    tools.append(this.#bar, this.#status);
    this.on("run", () => this.run());
    this.on("stop", () => logitlab.python.stop());
    this.on("edit", () => this.code.edit());
    this.on("reset", () => this.reset());
    this.#showButtons();
  }

  get isRunning() {
    return queue.includes(this);
  }

  /** @param {string} name */
  button(name) {
    return /** @type {HTMLButtonElement} */ (find(this.tools, `[name=${name}]`));
  }

  /**
   * @param {string} name of a button
   * @param {() => void} act
   */
  on(name, act) {
    this.button(name).addEventListener("click", act);
    this.button(name).disabled = false;
  }

  /**
   * @param {string} text
   * @param {number | null} [fraction] of a download
   */
  say(text, fraction) {
    if (this.#status.textContent !== text) this.#status.textContent = text;
    this.#bar.hidden = typeof fraction !== "number";
    this.#bar.value = fraction ?? 0;
  }

  /**
   * @abstract
   * @type {(listener: (event: any) => void, cells: string[]) => Promise<Outcome>}
   */
  call() {
    throw new Error("A cell or an exercise says what to call.");
  }

  /** The run has something to show, so what was shown before must go. */
  begin() {
    this.hasRun = true;
    this.result.clear();
  }

  /** @param {Outcome} outcome */
  end({ error }) {
    if (error) this.result.error(error);
    this.say(error ? "Ended with an error." : "");
  }

  /** @param {boolean} isKept */
  changed(isKept) {
    this.#showButtons();
    if (!this.isRunning) this.say(isKept ? "" : NOT_KEPT);
  }

  async reset() {
    const { text, original } = this.code;
    if (text !== original) await this.code.replace(original);
    this.hasRun = false;
    this.result.clear();
    this.say("");
    this.button("run").focus(); // Reset itself is about to go
    this.#showButtons();
    if (text !== original) this.#offerUndo(text);
  }

  /** @returns {Promise<boolean>} whether it ran to its end */
  async run() {
    if (this.isRunning) return false;
    let hasSucceeded = false;
    queue.push(this);
    this.#showButtons();
    this.say(queue[0] === this ? "Running…" : "Waiting for another cell…");
    try {
      const outcome = await this.#outcome();
      this.end(outcome);
      hasSucceeded = !outcome.error;
    } catch (thrown) {
      const { name, message } = /** @type {Error} */ (thrown);
      this.say(name === "Stopped" ? message : "Not run.");
      if (name !== "Stopped") {
        this.result.clear();
        this.result.note(message);
      }
    }
    queue.splice(queue.indexOf(this), 1);
    queue[0]?.say("Running…");
    if (document.activeElement === this.button("stop")) this.button("run").focus();
    this.#showButtons();
    this.tools.dispatchEvent(new Event("toggle")); // as for a fold: a slide may need fitting again
    return hasSucceeded;
  }

  async #outcome() {
    const sources = JSON.parse(find(document, "#chapter-code").textContent ?? "");
    let hasBegun = false;
    const beginOnce = () => {
      if (!hasBegun) this.begin();
      hasBegun = true;
    };
    const outcome = await this.call((/** @type {Piece | {running: number}} */ event) => {
      if ("running" in event) return this.say(event.running < this.number ? EARLIER : "Running…");
      beginOnce();
      this.result.add(event);
    }, sources);
    beginOnce();
    return outcome;
  }

  /** @param {string} text what Reset has taken away */
  #offerUndo(text) {
    const undo = element("button", "", "Undo");
    undo.type = "button";
    undo.onclick = () => this.code.replace(text).then(() => this.code.edit());
    this.#status.append(undo);
  }

  #showButtons() {
    this.tools.toggleAttribute("data-running", this.isRunning);
    this.button("run").ariaDisabled = this.isRunning ? "true" : null;
    this.button("stop").hidden = !this.isRunning;
    this.button("reset").hidden = this.isRunning || (!this.code.isEdited && !this.hasRun);
  }
}
