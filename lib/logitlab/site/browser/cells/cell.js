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
  #filesChosen = 0;
  /** The cell's code and all that stood above it, at its last run. */
  #ran = { code: "", above: "" };

  /** @param {HTMLElement} box */
  constructor(box) {
    super(find(box, ".cell-tools"), find(box, ".cell_input"));
    this.#box = box;
    cells.set(this.number, this);
    if (this.code.isEdited) this.changed(true);
    else this.#showIfStale();
    if (this.button("file")) this.#offerFile();
  }

  #offerFile() {
    this.on("file", () => chooseFile(".csv,.tsv,.txt", (file) => this.#use(file)));
    this.on("onwards", () => this.#runOnwards());
    if (this.#namesAnotherFile) this.say("Your file was not kept. Press “Use my file” to choose it again.");
  }

  get #namesAnotherFile() {
    return Boolean(this.button("file")) && fileLine(this.code.text) !== fileLine(this.code.original);
  }

  get #earlier() {
    return [...cells.values()].filter((cell) => cell.number < this.number);
  }

  get #later() {
    return [...cells.values()].filter((cell) => cell.number > this.number);
  }

  get #above() {
    return JSON.stringify(this.#earlier.map((cell) => [cell.code.text, cell.#filesChosen]));
  }

  /**
   * @param {(event: any) => void} listener
   * @param {string[]} sources
   */
  call(listener, sources) {
    this.#ran = { code: this.code.text, above: this.#above };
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
    this.#showIfStale();
  }

  /** @param {boolean} isKept */
  changed(isKept) {
    super.changed(isKept);
    this.#box.classList.remove("is-stale");
    if (isKept && !this.isRunning) this.#showIfStale();
    this.#tellLaterCells();
  }

  #tellLaterCells() {
    for (const cell of this.#later) if (!cell.isRunning) cell.#showIfStale();
  }

  /** Why the output on show may not be what a run would give now. */
  #whyStale() {
    if (this.code.text !== (this.hasRun ? this.#ran.code : this.code.original)) return "Edited, and not yet run.";
    if (this.hasRun) return this.#ran.above === this.#above ? "" : "Something above has changed since this ran.";
    const followsFile = this.#earlier.some((cell) => cell.#filesChosen || cell.#namesAnotherFile);
    return followsFile && this.#box.querySelector(".cell_output") ? "Not yet run with your file." : "";
  }

  #showIfStale() {
    const why = this.#whyStale();
    if (why || this.#box.classList.contains("is-stale")) this.say(why);
    this.#box.classList.toggle("is-stale", Boolean(why));
  }

  async reset() {
    await super.reset();
    this.#box.classList.remove("has-run", "is-stale");
  }

  /** Runs the later cells that are not folded away, as far as the first that fails. */
  async #runOnwards() {
    for (const cell of this.#later.filter((one) => one.#box.checkVisibility())) {
      this.say("Running the cells below…");
      if (!(await cell.run())) return this.say(`Stopped at ${nameOf(cell)}.`);
    }
    this.say("The cells below have run.");
  }

  /** @param {File} file */
  async #use(file) {
    if (file.size > LARGEST_FILE_MB * 1e6) {
      return this.say(`That file is over ${LARGEST_FILE_MB} MB. Use the notebook for it.`);
    }
    readersFile = { name: file.name, content: new Uint8Array(await file.arrayBuffer()) };
    this.#filesChosen++;
    this.#tellLaterCells();
    await this.code.replace(this.code.text.replace(FILE_LINE, () => `file = ${JSON.stringify(file.name)}`));
    this.say("Now name the target, and press “Run all below”. The file stays in this page.");
  }
}

const fileLine = (/** @type {string} */ code) => code.match(FILE_LINE)?.[0];

/** @param {{code: {text: string}}} cell */
const nameOf = (cell) => `the cell “${cell.code.text.trim().split("\n")[0].slice(0, OPENING_CHARACTERS)}…”`;

/** @param {number} number */
function linkTo(number) {
  const cell = cells.get(number);
  if (!cell) return "folded code above";
  const link = element("button", "cell-link", nameOf(cell));
  link.type = "button";
  link.onclick = () => {
    cell.tools.scrollIntoView({ block: "center" });
    cell.button("run").focus({ preventScroll: true });
  };
  return link;
}
