// The text of a cell or exercise: the book's until the reader edits it, and then kept.
import { element, find } from "./dom.js";

const UNWRITTEN = /\.\.\.$/;

export class Code {
  /** @type {ReturnType<typeof logitlab.makeEditor> | undefined} */
  #editor;
  #frame;
  #key;
  #handlers;
  #restoring = false;

  /**
   * @param {HTMLElement} frame holds the highlighted code
   * @param {string} key where an edit is kept
   * @param {{run(): void, changed(isKept: boolean): void, failed(message: string): void}} handlers
   */
  constructor(frame, key, handlers) {
    this.#frame = frame;
    this.#key = key;
    this.#handlers = handlers;
    const shown = find(frame, "pre");
    this.original = (shown.textContent ?? "").replace(/\n$/, "");
    this.text = this.#kept();
    // By the time of the click the editor has usually come, and a phone then shows its keyboard.
    shown.addEventListener("pointerdown", () => logitlab.load("editor").catch(() => {}));
    shown.addEventListener("click", () => this.edit(selectionIn(shown)));
    logitlab.work.watch((changed) => changed === key && this.#restore());
    if (this.isEdited) this.#open();
  }

  get isEdited() {
    return this.text !== this.original;
  }

  /** @param {[number, number]} [range] by default a starter's three dots, or else the end */
  async edit(range) {
    const end = this.text.length;
    const dots = UNWRITTEN.exec(this.text)?.index ?? end;
    const isInDots = !range || range[0] >= dots;
    (await this.#open())?.focus(isInDots ? [dots, end] : range);
  }

  /** @param {string} text */
  async replace(text) {
    (await this.#open())?.replace(text);
  }

  #kept() {
    const kept = logitlab.work.get(this.#key);
    return typeof kept === "string" ? kept : this.original;
  }

  /** Shows what another tab or a file has put in the store, without writing it back. */
  async #restore() {
    if (this.#kept() === this.text) return;
    const editor = await this.#open();
    this.#restoring = true;
    editor?.replace(this.#kept());
    this.#restoring = false;
  }

  /** @param {string} text */
  #changed(text) {
    this.text = text;
    const isKept = this.#restoring || logitlab.work.set(this.#key, this.isEdited ? text : undefined);
    this.#handlers.changed(isKept);
  }

  async #open() {
    try {
      await logitlab.load("editor");
    } catch (error) {
      return void this.#handlers.failed(/** @type {Error} */ (error).message);
    }
    if (!this.#editor) {
      const parent = element("div", "highlight cell-editor");
      this.#frame.replaceChildren(parent);
      this.#editor = logitlab.makeEditor({
        parent,
        text: this.text,
        label: "Python code. Shift+Enter runs it; Escape and then Tab leaves it.",
        onChange: (text) => this.#changed(text),
        onRun: this.#handlers.run,
      });
    }
    return this.#editor;
  }
}

/**
 * What a click or drag has selected, as offsets into the element's text.
 * @param {HTMLElement} shown
 * @returns {[number, number] | undefined}
 */
function selectionIn(shown) {
  const selection = getSelection();
  if (!selection?.rangeCount) return undefined;
  const selected = selection.getRangeAt(0);
  if (!shown.contains(selected.commonAncestorContainer)) return undefined;
  const before = new Range();
  before.setStart(shown, 0);
  before.setEnd(selected.startContainer, selected.startOffset);
  const start = before.toString().length;
  return [start, start + selected.toString().length];
}
