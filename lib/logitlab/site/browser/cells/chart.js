// Draws the strokes and labels of a chart from logitlab.charts. No markup comes from Python.
import { element } from "./dom.js";

/**
 * @typedef {{colour: string, width: number, opacity: number, dashed: boolean, round: boolean}} Pen
 * @typedef {{lines: number[][][], pen: Pen}} Stroke
 * @typedef {{text: string, x: number, y: number, anchor: string, size: number}} Label
 * @typedef {{panels: {strokes: Stroke[], labels: Label[]}[], size: number[], caption: string, alt: string}} Chart
 */

const INK = "#000000"; // stands for the colour of the page's text
const DASH_AND_GAP = [3.7, 1.6]; // in widths of the line, as matplotlib draws them

/** @param {Chart} chart */
export function drawChart({ panels, size, caption, alt }) {
  const viewBox = `0 0 ${size.join(" ")}`;
  const pictures = panels.map(({ strokes, labels }) =>
    shape("svg", { viewBox, "aria-hidden": "true" }, ...strokes.map(drawStroke), ...labels.map(drawLabel)),
  );
  const holder = element("div", "figure-panels", ...pictures);
  holder.setAttribute("role", "img");
  holder.setAttribute("aria-label", alt);
  return element("figure", "cell-chart", holder, element("figcaption", "", element("p", "", caption)));
}

/** @param {Stroke} stroke */
function drawStroke({ lines, pen }) {
  return shape("path", {
    d: lines.map((points) => `M${points.join("L")}`).join(""),
    fill: "none",
    stroke: pen.colour === INK ? "currentColor" : pen.colour,
    "stroke-width": pen.width,
    "stroke-opacity": pen.opacity,
    "stroke-linecap": pen.round ? "round" : "butt",
    "stroke-dasharray": pen.dashed ? DASH_AND_GAP.map((length) => length * pen.width).join(" ") : "none",
  });
}

/** @param {Label} label */
function drawLabel({ text, x, y, anchor, size }) {
  return shape("text", { x, y, "text-anchor": anchor, "font-size": size }, text);
}

/**
 * Strings among the children become text, never markup.
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 */
function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}
