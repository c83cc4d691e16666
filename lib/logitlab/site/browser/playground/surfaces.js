// A model's values over the grid, as the outlines and curves that show them.

import { max, range } from "d3-array";
import { contours } from "d3-contour";
import { line } from "d3-shape";

import { BLUE, ORANGE, colour } from "./style.js";

/**
 * @import { Scale } from "./axes.js"
 * @import { Drawing, Numbers, Scene } from "./types"
 * @typedef {{ kind: "band" | "edge" | "curve", colour: string | null, path: string }} Shape
 */

/** A region darkens where its class becomes this many times as likely as the next. */
export const ODDS = [1, 3, 9, 99];
const BANDS = 5; // on each side of a quantity's middle
const FAR = 1e5; // pixels: a curve is cut off here, since browsers drop a path with huge numbers

/** Whether the picture is over two columns, and not a curve along one. */
export const isMap = (/** @type {Scene} */ { kind }) => kind === "regions" || kind === "heights";

/**
 * The outlines of where the values reach each level.
 * @param {Numbers} values a square grid that fills the plot, row by row from the bottom
 * @param {number[]} levels
 * @param {[Scale, Scale]} scales
 */
function outlines(values, levels, [x, y]) {
  const side = Math.sqrt(values.length);
  const [[left, right], [bottom, top]] = [x.range(), y.range()];
  // To d3-contour a value stands in the middle of a cell, so the outer half cells are clipped off.
  const pixel = (/** @type {number[]} */ [i, j]) =>
    `${(left + ((i - 0.5) / (side - 1)) * (right - left)).toFixed(1)},` +
    (bottom + ((j - 0.5) / (side - 1)) * (top - bottom)).toFixed(1);
  const tracer = contours().size([side, side]);
  const highest = max(values) ?? -Infinity;
  return levels.map((level) => {
    if (level > highest) return "";
    const rings = tracer.contour(/** @type {number[]} */ (values), level).coordinates.flat();
    return rings.map((ring) => `M${ring.map(pixel).join("L")}Z`).join("");
  });
}

/**
 * Orange above a middle and blue below it, darker with the distance.
 * @param {Numbers} values
 * @param {number} middle
 * @param {number} reach how far from the middle the colour is full
 * @param {[Scale, Scale]} scales
 * @returns {Shape[]}
 */
export function signedShapes(values, middle, reach, scales) {
  const levels = range(BANDS).map((band) => (band + 0.001) / BANDS);
  return [ORANGE, BLUE].flatMap((colour) => {
    const sign = colour === ORANGE ? 1 : -1;
    const heights = Array.from(values, (value) => (sign * (value - middle)) / reach);
    return outlines(heights, levels, scales).map((path) => ({ kind: "band", colour, path }));
  });
}

/**
 * @param {Numbers} values
 * @param {[Scale, Scale]} scales
 */
function curve(values, [x, y]) {
  const [left, right] = x.range();
  const path = line(
    (_, i) => left + (i / (values.length - 1)) * (right - left),
    (/** @type {number} */ value) => Math.max(-FAR, Math.min(FAR, y(value))),
  );
  return path(values) ?? "";
}

/**
 * @param {Scene} scene
 * @param {Drawing} drawing
 * @param {[Scale, Scale]} scales
 * @returns {Shape[]}
 */
export function modelShapes({ kind, target }, { classes, surfaces }, scales) {
  if (kind === "heights") {
    const reach = (target.high - target.low) / 2;
    return signedShapes(surfaces[0], target.low + reach, reach, scales);
  }
  if (kind === "curve")
    return [{ kind: "curve", colour: ORANGE, path: curve(surfaces[0], scales) }];
  if (kind === "probabilities") {
    /** @type {Shape[]} */
    const curves = classes.map((k, i) => ({
      kind: "curve",
      colour: colour(k),
      path: curve(surfaces[i], scales),
    }));
    return curves.length === 2 ? curves.slice(1) : curves;
  }
  // The first level is just above a tie, so that where all are equally likely nothing is tinted.
  const levels = ODDS.map((odds) => Math.log(odds) + 1e-9);
  const regions = surfaces.map((margin) => outlines(margin, levels, scales));
  /** @type {Shape[]} */
  const bands = regions.flatMap((paths, i) =>
    paths.map((path) => ({ kind: "band", colour: colour(classes[i]), path })),
  );
  const walls = regions.slice(1).map(([path]) => path); // the first class's are among the others'
  return [...bands, { kind: "edge", colour: null, path: walls.join("") }];
}
