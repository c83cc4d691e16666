// A cell of the chapter.
import { chooseFile } from "../page/files.js";
import { element, find } from "./dom.js";
import { Runner } from "./runner.js";

/** @import { Outcome } from "./runner.js" */

const LARGEST_FILE_MB = 20;
const OPENING_CHARACTERS = 24;
const FILE_LINE = /^file = .*$/m;

/** @type {Map<number, Cell>} by their place in the notebook */
const cells = new Map();
/** @type {{name: string, content: Uint8Array} | null} never kept, and never sent anywhere */
let readersFile = null;

export class Cell extends Runner {
  #box;
  #ran = "";

  /** @param {HTMLElement} box */
  constructor(box) {
    super(find(box, ".cell-tools"), find(box, ".cell_input"));
    this.#box = box;
    cells.set(this.number, this);
    if (this.button("file")) this.on("file", () => chooseFile(".csv,.tsv,.txt", (file) => this.#use(file)));
    if (this.code.isEdited) this.changed(true);
    if (this.button("file") && fileLine(this.code.text) !== fileLine(this.code.original)) {
      this.say("Your file was not kept. Press “Use my file” to choose it again.");
    }
  }

  /**
   * @param {(event: any) => void} listener
   * @param {string[]} sources
   */
  call(listener, sources) {
    this.#ran = this.code.text;
    const edited = [...cells.values()].filter((cell) => cell.code.isEdited);
    const edits = Object.fromEntries(edited.map((cell) => [cell.number, cell.code.text]));
    return logitlab.python.stream("logitlab.page.running.run_cell", listener, sources, edits, this.number, readersFile);
  }

  begin() {
    super.begin();
    this.#box.classList.add("has-run");
    this.#box.classList.remove("is-stale");
  }

  /** @param {Outcome & {edited?: number[]}} outcome */
  end(outcome) {
    super.end(outcome);
    if (outcome.error && outcome.cell !== this.number) {
      this.result.note("The error came while running ", linkTo(outcome.cell ?? -1), ", which this one needs.");
    } else if (outcome.edited?.length) {
      const links = outcome.edited.flatMap((number) => [" and ", linkTo(number)]).slice(1);
      this.result.note("This used your edit of ", ...links, ".");
    }
    if (!outcome.error) this.say(this.result.box.hidden ? "Done, with no output." : "Done.");
    if (this.code.text !== this.#ran) this.#showStale();
  }

  /** @param {boolean} isKept */
  changed(isKept) {
    super.changed(isKept);
    this.#box.classList.remove("is-stale");
    const shown = this.hasRun ? this.#ran : this.code.original;
    if (this.code.text !== shown && isKept && !this.isRunning) this.#showStale();
  }

  #showStale() {
    this.#box.classList.add("is-stale");
    this.say("Edited, and not yet run.");
  }

  async reset() {
    await super.reset();
    this.#box.classList.remove("has-run", "is-stale");
  }

  /** @param {File} file */
  async #use(file) {
    if (file.size > LARGEST_FILE_MB * 1e6) {
      return this.say(`That file is over ${LARGEST_FILE_MB} MB. Use the notebook for it.`);
    }
    readersFile = { name: file.name, content: new Uint8Array(await file.arrayBuffer()) };
    await this.code.replace(this.code.text.replace(FILE_LINE, () => `file = ${JSON.stringify(file.name)}`));
    this.say("Now name the target, and run the cells below. The file stays in this page.");
  }
}

const fileLine = (/** @type {string} */ code) => code.match(FILE_LINE)?.[0];

/** @param {number} number */
function linkTo(number) {
  const cell = cells.get(number);
  if (!cell) return "folded code above";
  const opening = cell.code.text.trim().split("\n")[0].slice(0, OPENING_CHARACTERS);
  const link = element("button", "cell-link", `the cell “${opening}…”`);
  link.type = "button";
  link.onclick = () => {
    cell.tools.scrollIntoView({ block: "center" });
    cell.button("run").focus({ preventScroll: true });
  };
  return link;
}
