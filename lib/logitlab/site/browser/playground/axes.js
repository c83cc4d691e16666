// A pair of labelled axes, shared by the playground's plots.

import { axisBottom, axisLeft } from "d3-axis";
import { format } from "d3-format";

/**
 * @typedef {import("d3-scale").ScaleLinear<number, number>} Scale
 * @typedef {import("d3-selection").Selection<SVGGElement, unknown, null, undefined>} Group
 */

/** The room that the axes need around a plot, in ems. */
export const ROOM = { left: 4.2, right: 1.1, top: 0.5, bottom: 2.6 };
const LONGEST_NAME = 40;
const BETWEEN_TICKS = { across: 5, up: 3 }; // ems

/** Very large and very small numbers would not fit beside an axis in full. */
function tickFormat(/** @type {Scale} */ scale, /** @type {number} */ count) {
  const size = Math.max(...scale.domain().map(Math.abs));
  return size >= 1e5 || size < 1e-2 ? format(".3~e") : scale.tickFormat(count, "~f");
}

/**
 * Draw the axes of two scales into a group, in place of what it holds.
 * @param {Group} group
 * @param {[Scale, Scale]} scales
 * @param {[string, string]} names
 * @param {number} em
 */
export function drawAxes(group, [x, y], names, em) {
  const [[left, right], [bottom, top]] = [x.range(), y.range()];
  const across = Math.max(2, (right - left) / em / BETWEEN_TICKS.across);
  const up = Math.max(2, (bottom - top) / em / BETWEEN_TICKS.up);
  group.attr("class", "pg-axes").selectChildren().remove();
  group
    .append("g")
    .attr("transform", `translate(0,${bottom})`)
    .call(
      axisBottom(x).ticks(across).tickFormat(tickFormat(x, across)).tickSize(3).tickSizeOuter(0),
    );
  group
    .append("g")
    .attr("transform", `translate(${left},0)`)
    .call(axisLeft(y).ticks(up).tickFormat(tickFormat(y, up)).tickSize(3).tickSizeOuter(0));
  const places = [
    `translate(${(left + right) / 2},${bottom + (ROOM.bottom - 0.4) * em})`,
    `translate(${0.9 * em},${(top + bottom) / 2}) rotate(-90)`,
  ];
  names.forEach((name, i) => {
    const short = name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME)}…` : name;
    group.append("text").attr("class", "pg-name").attr("transform", places[i]).text(short);
  });
}
