// The two small plots: the losses by epoch, and a quantity's residuals.

import { extent, max, quantile } from "d3-array";
import { scaleLinear } from "d3-scale";
import { select } from "d3-selection";
import { line } from "d3-shape";

import { ROOM, drawAxes } from "./axes.js";
import { em } from "./page.js";

/**
 * @import { Scale } from "./axes.js"
 * @import { Drawing, History, Scene } from "./types"
 */

const FEWEST_EPOCHS = 10;

/** A plot that fills an element, and is drawn again when that changes size. */
class Chart {
  #size = { width: 0, height: 0, em: 0 };
  #framed = "";
  #axes;
  redraw = () => {};

  /** @param {HTMLElement} element */
  constructor(element) {
    const svg = select(element).append("svg").attr("aria-hidden", true);
    this.#axes = svg.append("g");
    this.content = svg.append("g");
    new ResizeObserver(([{ contentRect }]) => {
      this.#size = { width: contentRect.width, height: contentRect.height, em: em(element) };
      this.redraw();
    }).observe(element);
  }

  /**
   * Scales that cover these spans, with their axes drawn.
   * @param {number[][]} spans
   * @param {[string, string]} names
   * @returns {[Scale, Scale]}
   */
  frame(spans, names) {
    const { width, height, em } = this.#size;
    const x = scaleLinear(spans[0], [ROOM.left * em, width - ROOM.right * em]).nice(6);
    const y = scaleLinear(spans[1], [height - ROOM.bottom * em, ROOM.top * em]).nice(3);
    const framed = JSON.stringify([this.#size, x.domain(), y.domain(), names]);
    if (framed !== this.#framed && width) drawAxes(this.#axes, [x, y], names, em);
    this.#framed = framed;
    return [x, y];
  }
}

export class Losses extends Chart {
  /** @param {History} [history] */
  show(history) {
    this.redraw = () => this.show(history);
    const { epochs = [], training = [], held_out = [] } = history ?? {};
    // One wild epoch must not flatten the rest: the curves are cut off above most of their values.
    const usual = Math.max(...[training, held_out].map((losses) => quantile(losses, 0.95) ?? 1));
    const top = Math.max(1.2 * usual, Math.min(training[0] ?? 0, 3 * usual));
    const spans = [
      [0, Math.max(FEWEST_EPOCHS, max(epochs) ?? 0)],
      [0, top],
    ];
    const [x, y] = this.frame(spans, ["epoch", "loss"]);
    const path = line((_, i) => x(epochs[i]), y.clamp(true)).defined((loss) => Number(loss) >= 0);
    this.content
      .selectAll("path")
      .data([training, held_out])
      .join("path")
      .attr("class", (_, i) => (i ? "pg-held-out-loss" : "pg-training-loss"))
      .attr("d", (losses) => path(losses));
  }
}

export class Residuals extends Chart {
  /**
   * The held-out rows' residuals or, if there are none, the training rows'.
   * @param {Scene} scene
   * @param {Drawing} drawing
   */
  show(scene, drawing) {
    this.redraw = () => this.show(scene, drawing);
    const all = Array.from(drawing.predicted, (guess, i) => ({
      guess,
      residual: scene.t[i] - guess,
      held: scene.held[i],
    }));
    const held = all.filter((row) => row.held);
    const rows = held.length ? held : all;
    const reach = max(rows, (row) => Math.abs(row.residual)) || 1;
    const across = /** @type {number[]} */ (extent(rows, (row) => row.guess));
    const names = /** @type {[string, string]} */ ([
      `predicted, ${held.length ? "held out" : "training"}`,
      "residual",
    ]);
    const [x, y] = this.frame([across, [-reach, reach]], names);
    this.content
      .selectAll("path")
      .data([0])
      .join("path")
      .attr("class", "pg-zero")
      .attr("d", `M${x.range()[0]},${y(0)}H${x.range()[1]}`);
    this.content
      .selectAll("circle")
      .data(rows)
      .join("circle")
      .attr("r", 2)
      .attr("cx", (row) => x(row.guess))
      .attr("cy", (row) => y(row.residual));
  }
}
