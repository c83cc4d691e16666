// The book's colours and markers, as in logitlab/figures/style.py, and its way with numbers.

import { format } from "d3-format";
import { create } from "d3-selection";
import {
  symbol,
  symbolCircle,
  symbolCross,
  symbolSquare,
  symbolStar,
  symbolTriangle,
} from "d3-shape";

export const [BLUE, ORANGE, GREEN, PURPLE, GREY] = [
  "#1f83c9",
  "#d55e00",
  "#009e73",
  "#cc79a7",
  "#808080",
];
const COLOURS = [BLUE, ORANGE, GREEN, PURPLE, GREY];

/** @type {[import("d3-shape").SymbolType, number][]} Each is a shape, and its turn in degrees. */
const MARKERS = [
  [symbolCircle, 0],
  [symbolTriangle, 0],
  [symbolSquare, 0],
  [symbolSquare, 45],
  [symbolTriangle, 180],
  [symbolCross, 0],
  [symbolCross, 45],
  [symbolTriangle, 270],
  [symbolTriangle, 90],
  [symbolStar, 0],
];

/** The colour of class number k. After ten classes the markers recur, with shifted colours. */
export const colour = (/** @type {number} */ k) =>
  COLOURS[(k + Math.floor(k / MARKERS.length)) % COLOURS.length];

/**
 * The outline of class k's marker, of this area, and how far to turn it.
 * @param {number} k
 * @param {number} area
 */
export function marker(k, area) {
  const [shape, turn] = MARKERS[k % MARKERS.length];
  return { path: symbol(shape, area)(), turn };
}

/**
 * Class k's marker, to stand in a line of text.
 * @param {number} k
 * @param {{ fill?: string, stroke?: string }} paint
 */
export function swatch(k, { fill = colour(k), stroke = "none" } = {}) {
  const { path, turn } = marker(k, 70);
  const svg = create("svg").attr("viewBox", "-8 -8 16 16").attr("class", "pg-swatch");
  svg.attr("aria-hidden", true).append("path").attr("d", path).attr("transform", `rotate(${turn})`);
  svg.attr("fill", fill).attr("stroke", stroke).attr("stroke-width", 1.5);
  return /** @type {SVGSVGElement} */ (svg.node());
}

const [inFull, withExponent] = [format(",.4~r"), format(".3~e")];

/** A number to four significant figures. */
export function figures(/** @type {number} */ value) {
  const size = Math.abs(value);
  return size >= 1e7 || (size > 0 && size < 1e-4) ? withExponent(value) : inFull(value);
}

export const brief = format(".3~g");
export const percent = format(".1%");
export const whole = format(",d");
