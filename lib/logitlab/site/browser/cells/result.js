// What appears under a cell that has been run. It is text, mathematics from KaTeX, or a chart.
import { drawChart } from "./chart.js";
import { element } from "./dom.js";

/** @typedef {{text: string} | {tex: string} | {note: string} | {chart: import("./chart.js").Chart}} Piece */

export class Result {
  /** @param {HTMLElement} after */
  constructor(after) {
    this.box = element("div", "cell-result");
    this.box.hidden = true;
    this.box.tabIndex = 0; // it may scroll
    this.box.setAttribute("role", "group");
    this.box.setAttribute("aria-label", "Output");
    after.after(this.box);
  }

  clear() {
    this.box.replaceChildren();
    this.box.hidden = true;
  }

  /** @param {Piece} piece */
  add(piece) {
    const last = this.box.lastElementChild;
    if ("note" in piece) return this.note(piece.note);
    if ("chart" in piece) return void this.#append(drawChart(piece.chart));
    if ("tex" in piece) return logitlab.typeset(this.#append(element("div", "math", `\\(${piece.tex}\\)`)));
    (last?.className === "cell-text" ? last : this.#append(element("pre", "cell-text"))).append(piece.text);
  }

  /** @param {...(Node | string)} content */
  note(...content) {
    this.#append(element("p", "cell-note", ...content));
  }

  /** @param {string} account */
  error(account) {
    this.#append(element("pre", "cell-error", account));
    this.box.scrollTop = this.box.scrollHeight;
  }

  /** @param {HTMLElement} part */
  #append(part) {
    this.box.hidden = false;
    return this.box.appendChild(part);
  }
}
