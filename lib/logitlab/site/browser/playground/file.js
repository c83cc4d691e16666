// The reader's CSV file: taking it in, the options for reading it, and what became of each column.
// Its bytes go to the page's own Python and nowhere else.

import { make, part, root, setup, warn, write } from "./page.js";

/**
 * @import { Engine } from "./engine.js"
 * @import { Cure, Report } from "./types"
 */

/** The ways to read a column, by the option of `read_csv` that names it. */
const USES = {
  "": "as it seems",
  numbers: "as numbers",
  categories: "as labels",
  drop: "not at all",
};
const MEGABYTE = 1e6;

const form = part("#pg-reading", HTMLFormElement);
const target = part("#pg-target", HTMLSelectElement);
const picker = part("#pg-file", HTMLInputElement);
const refusal = part("#pg-refusal", HTMLElement);
const cures = part("#pg-cures", HTMLElement);

export class ReadersFile {
  /** @type {{ name: string, bytes: Uint8Array } | null} */
  #file = null;
  /** @type {Map<string, string>} The reader's choices from USES, by column. */
  #uses = new Map();
  /** @type {string | null} */
  #target = null;
  /** The life of Python, counted by its stops, in which it was given the file, and the options. */
  #sentIn = -1;
  #readIn = -1;
  #engine;
  #onChange;

  /**
   * @param {Engine} engine
   * @param {() => void} onChange called when there is another file, or another way to read it
   */
  constructor(engine, onChange) {
    this.#engine = engine;
    this.#onChange = onChange;
    part("#pg-choose", HTMLElement).addEventListener("click", () => picker.click());
    picker.addEventListener("change", async () => {
      await this.#take([...(picker.files ?? [])]);
      picker.value = ""; // so that the same file, once mended, can be chosen again
    });
    this.#listenForDrops();
    target.addEventListener("change", () => {
      this.#target = target.value;
      if (this.#uses.get(target.value) === "drop") this.#uses.delete(target.value);
      this.#reread();
    });
    form.addEventListener("submit", (event) => event.preventDefault());
    form.addEventListener("change", (event) => {
      const { dataset, value } = /** @type {HTMLSelectElement} */ (event.target);
      if (dataset.column !== undefined) this.#uses.set(dataset.column, value);
      if (form.reportValidity()) this.#reread();
    });
  }

  get opened() {
    return this.#file !== null;
  }

  /** Bring Python up to date with the file and the options. */
  async send() {
    const life = this.#engine.stops;
    while (this.#file && this.#readIn !== life) {
      if (this.#sentIn !== life) {
        this.#sentIn = life;
        await this.#engine.call("open_file", this.#file.name, this.#file.bytes);
      } else {
        this.#readIn = life;
        const report = await this.#engine.call("read_file", this.#target, this.#options());
        if (this.#readIn === life) this.#show(report);
      }
    }
  }

  #reread() {
    this.#readIn = -1;
    this.#onChange();
  }

  #listenForDrops() {
    const hasFiles = (/** @type {DragEvent} */ event) =>
      event.dataTransfer?.types.includes("Files");
    addEventListener("dragover", (event) => {
      if (!hasFiles(event)) return;
      event.preventDefault(); // or the browser would leave the page to show the file
      root.classList.add("pg-dropping");
    });
    addEventListener("dragleave", () => root.classList.remove("pg-dropping"));
    addEventListener("drop", (event) => {
      if (!hasFiles(event)) return;
      event.preventDefault();
      root.classList.remove("pg-dropping");
      this.#take([...(event.dataTransfer?.files ?? [])]);
    });
  }

  /** @param {File[]} files */
  async #take([file, ...others]) {
    if (!file) return;
    if (others.length) return warn("Give the playground one file at a time.");
    if (file.size > setup.mostBytes) {
      const [size, most] = [
        Math.ceil(file.size / (MEGABYTE / 10)) / 10,
        setup.mostBytes / MEGABYTE,
      ];
      return warn(
        `${file.name} has ${size} MB, and the limit here is ${most} MB. The lab's notebook takes more.`,
      );
    }
    try {
      this.#file = { name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) };
    } catch {
      return warn(`${file.name} could not be opened. Is it a folder?`);
    }
    [this.#target, this.#sentIn] = [null, -1];
    this.#uses.clear();
    form.reset();
    warn("");
    write(part("#pg-file-name", HTMLElement), file.name);
    this.#reread();
  }

  /** The options of `read_csv`: text for those in the form, and lists of columns. */
  #options() {
    /** @type {Record<string, unknown>} */
    const options = Object.fromEntries([...new FormData(form)].filter(([, value]) => value !== ""));
    for (const use of Object.keys(USES).filter(Boolean)) {
      const columns = [...this.#uses].filter(([, chosen]) => chosen === use).map(([name]) => name);
      if (columns.length) options[use] = columns;
    }
    return options;
  }

  /** @param {Cure} cure */
  #apply({ controls, uses }) {
    for (const [name, value] of Object.entries(controls)) {
      /** @type {HTMLInputElement} */ (form.elements.namedItem(name)).value = value;
    }
    for (const [column, use] of uses) this.#uses.set(column, use);
    this.#reread();
  }

  /** @param {Report} report */
  #show(report) {
    target.replaceChildren(
      ...report.columns.map(({ name }) => make("option", { value: name }, name)),
    );
    target.value = report.target;
    refusal.hidden = !report.refusal;
    write(refusal, report.refusal);
    const wasCuring = cures.contains(document.activeElement);
    const buttons = report.cures.map((cure) =>
      make("button", { type: "button", onclick: () => this.#apply(cure) }, cure.label),
    );
    const more = make("a", { href: "#pg-reading" }, "All the ways to read it");
    cures.replaceChildren(...buttons, ...(report.refusal ? [more] : []));
    if (wasCuring) (buttons[0] ?? target).focus({ preventScroll: true });
    part("#pg-notes", HTMLElement).replaceChildren(
      ...report.notes.map((note) => make("li", {}, note)),
    );

    const focused = /** @type {HTMLElement} */ (document.activeElement).dataset.column;
    const selects = report.columns.map(({ name }) => this.#useOf(name, name === report.target));
    const rows = report.columns.map(({ name, fate }, j) =>
      make(
        "tr",
        {},
        make("th", { scope: "row" }, name),
        make("td", {}, selects[j]),
        make("td", {}, fate),
      ),
    );
    part("#pg-columns", HTMLElement).replaceChildren(...rows);
    selects.find((select) => select.dataset.column === focused)?.focus();
  }

  /**
   * @param {string} column
   * @param {boolean} isTarget
   */
  #useOf(column, isTarget) {
    const options = Object.entries(USES).map(([value, text]) =>
      make("option", { value, disabled: isTarget && value === "drop" }, text),
    );
    const select = make("select", { ariaLabel: `How to read ${column}` }, ...options);
    select.dataset.column = column;
    select.value = this.#uses.get(column) ?? "";
    return select;
  }
}
