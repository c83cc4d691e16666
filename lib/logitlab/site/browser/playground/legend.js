// The line under the picture that says what its marks and colours mean.

import { make, part } from "./page.js";
import { BLUE, GREY, ORANGE, swatch, whole } from "./style.js";
import { ODDS } from "./surfaces.js";

/** @import { Point, Scene } from "./types" */

const legend = part("#pg-legend", HTMLElement);
let shown = "";

/** A bar of a region's shades, each with the odds at which it begins. */
function shades() {
  const steps = ODDS.map((odds, i) => {
    const step = make("span", {}, String(odds));
    step.style.setProperty("--bands", String(i + 1));
    return step;
  });
  return make("span", { className: "pg-shades" }, ...steps);
}

/**
 * @param {Scene} scene
 * @param {Point[]} points
 * @param {boolean} inSquare whether the palette beside the picture names the classes
 */
export function showLegend(scene, points, inSquare) {
  /** @type {(Node | string)[][]} */
  const entries = inSquare ? [] : scene.classes.map((name, k) => [swatch(k), name]);
  if (scene.kind === "heights") {
    entries.push(
      [swatch(0, { fill: BLUE }), "low"],
      [swatch(0, { fill: ORANGE }), `high ${scene.target.name}`],
    );
  }
  if (points.some((point) => point.held)) {
    entries.push([swatch(0, { fill: "none", stroke: GREY }), "held out"]);
  }
  if (points.some((point) => point.wrong)) {
    entries.push([swatch(0, { fill: GREY, stroke: "currentColor" }), "classified wrongly"]);
  }
  if (scene.kind === "regions") entries.push(["odds on the class", shades(), "to 1"]);
  if (!inSquare && points.length < scene.rows) {
    entries.push([`${whole(points.length)} of ${whole(scene.rows)} rows are drawn`]);
  }
  const words = JSON.stringify(entries.map((entry) => entry.at(-1)));
  if (words !== shown)
    legend.replaceChildren(...entries.map((entry) => make("span", {}, ...entry)));
  shown = words;
}
