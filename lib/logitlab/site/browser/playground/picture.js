// The main picture: the model's regions or curve, with the rows on top.

import { max } from "d3-array";
import { scaleLinear } from "d3-scale";
import { select } from "d3-selection";

import { ROOM, drawAxes } from "./axes.js";
import { em, part } from "./page.js";
import { BLUE, GREY, ORANGE, colour, marker } from "./style.js";
import { isMap, modelShapes, signedShapes } from "./surfaces.js";

/**
 * @import { Scale } from "./axes.js"
 * @import { Drawing, Numbers, Point, Scene, Unit } from "./types"
 */

/** Markers shrink from the first area to the second, in square ems, as they grow in number. */
const areaFor = scaleLinear([20, 400], [0.6, 0.2]).clamp(true);
const HELD_OUT_AREA = 0.7; // of a training point's

/**
 * The scene's rows. Where the picture is only a slice, a row's region says nothing of whether the
 * model is right about it, so the wrong ones are marked.
 * @param {Scene} scene
 * @param {Drawing} [drawing]
 * @returns {Point[]}
 */
export const pointsOf = (scene, drawing) =>
  Array.from(scene.t, (t, i) => ({
    x: scene.x[i],
    y: scene.y[i],
    t,
    held: Boolean(scene.held[i]),
    wrong: Boolean(drawing && scene.unseen && scene.classes.length && drawing.predicted[i] !== t),
  }));

export class Picture {
  element = part("#pg-picture", HTMLElement);
  /** @type {[Scale, Scale]} */
  scales = [scaleLinear(), scaleLinear()];

  // The marks have an image of their own, so that training repaints only what lies under them.
  #under = select(this.element).insert("svg", "#pg-wait").attr("aria-hidden", true);
  #over = select(this.element).insert("svg", "#pg-wait").attr("aria-hidden", true);
  #window = this.#under.append("svg").attr("class", "pg-model");
  #axes = this.#under.append("g");
  #marks = this.#over.append("g").attr("class", "pg-marks");
  #cursor = this.#over.append("circle").attr("class", "pg-cursor");
  #size = { width: 0, height: 0, em: 0 };
  #framed = "";
  /** @type {Scene} */
  #scene;
  /** @type {Drawing | undefined} */
  #drawing;
  /** @type {Point[]} */
  #points = [];
  /** @type {Numbers | null} */
  #unit = null;
  /** @type {WeakMap<Element, string>} How each mark was last drawn. */
  #drawn = new WeakMap();

  /** @param {Scene} scene */
  constructor(scene) {
    this.#scene = scene;
    new ResizeObserver(([{ contentRect }]) => {
      this.#size = { width: contentRect.width, height: contentRect.height, em: em(this.element) };
      this.showModel(this.#scene, this.#drawing);
      this.showPoints(this.#points);
    }).observe(this.element);
  }

  /**
   * @param {Scene} scene
   * @param {Drawing} [drawing]
   */
  showModel(scene, drawing) {
    [this.#scene, this.#drawing] = [scene, drawing];
    if (!this.#size.width) return;
    this.#frame();
    this.#window
      .selectAll("path")
      .data(this.#shapes())
      .join("path")
      .attr("class", (shape) => `pg-${shape.kind}`)
      .attr("color", (shape) => shape.colour)
      .attr("d", (shape) => shape.path);
  }

  /** Show one unit's values in place of the model's, or the model's again. Curves stay as they are. */
  showUnit(/** @type {Unit | null} */ unit) {
    const values = unit && isMap(this.#scene) ? unit.values : null;
    if (values === this.#unit) return;
    this.#unit = values;
    select(this.element).attr("data-unit", values && unit && unit.name);
    this.showModel(this.#scene, this.#drawing);
  }

  /** @param {Point[]} points */
  showPoints(points) {
    this.#points = points;
    if (!this.#size.width) return;
    const [x, y] = this.scales;
    const { classes, kind, target } = this.#scene;
    const area = areaFor(points.length) * Math.min(this.#size.em, this.#size.height / 26) ** 2;
    const shade = scaleLinear(
      [target.low, (target.low + target.high) / 2, target.high],
      [BLUE, GREY, ORANGE],
    );
    const marks = this.#marks.selectAll("path").data(points).join("path");
    marks.each((point, i, nodes) => {
      const node = /** @type {Element} */ (nodes[i]);
      const paint = classes.length ? colour(point.t) : kind === "heights" ? shade(point.t) : BLUE;
      const look = [x(point.x), y(point.y), point.t, point.held, point.wrong, area, paint].join();
      if (this.#drawn.get(node) === look) return;
      this.#drawn.set(node, look);
      const { path, turn } = marker(
        classes.length ? point.t : 0,
        point.held ? area * HELD_OUT_AREA : area,
      );
      select(node)
        .attr("d", path)
        .attr("transform", `translate(${x(point.x)},${y(point.y)}) rotate(${turn})`)
        .attr("color", paint)
        .classed("pg-held", point.held)
        .classed("pg-wrong", Boolean(point.wrong));
    });
  }

  /** Ring the place where the keyboard is, or no place. */
  showCursor(/** @type {{ x: number, y: number } | null} */ place) {
    const [x, y] = this.scales;
    this.#cursor.attr("r", place ? 0.75 * this.#size.em : 0);
    if (place) this.#cursor.attr("cx", x(place.x)).attr("cy", y(place.y));
  }

  #shapes() {
    if (!this.#drawing) return [];
    if (!this.#unit) return modelShapes(this.#scene, this.#drawing, this.scales);
    return signedShapes(this.#unit, 0, max(this.#unit, Math.abs) || 1, this.scales);
  }

  /** Fit the scales and the axes to the scene and to the room there is. */
  #frame() {
    const { width, height, em } = this.#size;
    const { axes, kind } = this.#scene;
    const framed = JSON.stringify([this.#size, axes, kind]);
    if (framed === this.#framed) return;
    this.#framed = framed;

    this.element.dataset.kind = kind;
    // Where both axes have one unit, a circle must look round. Their ticks are short, too.
    const isSquare =
      kind === "regions" && axes[0].low === axes[1].low && axes[0].high === axes[1].high;
    const left = (isSquare ? ROOM.bottom : ROOM.left) * em;
    let [wide, high] = [width - left - ROOM.right * em, height - (ROOM.top + ROOM.bottom) * em];
    if (isSquare) wide = high = Math.min(wide, high);
    const top = ROOM.top * em;
    this.scales = [
      scaleLinear([axes[0].low, axes[0].high], [left, left + wide]),
      scaleLinear([axes[1].low, axes[1].high], [top + high, top]),
    ];
    this.#window.attr("x", left).attr("y", top).attr("width", wide).attr("height", high);
    this.#window.attr("viewBox", [left, top, wide, high].join(" "));
    drawAxes(this.#axes, this.scales, [axes[0].name, axes[1].name], em);
  }
}
