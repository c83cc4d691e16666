// The form of settings: reading it, filling it in, and showing the controls that apply.

import { make, part, root, setup, write } from "./page.js";

/** @import { Scene, Settings } from "./types" */

const form = part("#pg-settings", HTMLFormElement);
const layers = [...part("#pg-layers", HTMLElement).querySelectorAll("select")];
const axes = ["across", "up"].map((name) => part(`[name=${name}]`, HTMLSelectElement));
const conditional = [
  .../** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll("[data-when]")),
];

/** Whether these settings' points lie in the square, where they can be edited. */
export const inSquare = (/** @type {Settings} */ { data }) =>
  data === "points" || (setup.shapes.includes(data) && data !== "wave");

/** @param {(changes: Settings) => void} onChange */
export function listenToControls(onChange) {
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("change", ({ target }) => {
    const control = /** @type {HTMLSelectElement} */ (target);
    if (layers.includes(control)) {
      const units = layers.map((select) => select.value).filter(Boolean);
      onChange({ layers: units.join(",") || "none" });
    } else if (Object.hasOwn(setup.rules, control.name)) {
      onChange({ [control.name]: control.value });
    }
  });
}

/** @param {Settings} settings */
export function showSettings(settings) {
  for (const [name, value] of Object.entries(settings)) {
    const control = form.elements.namedItem(name);
    // The picture's columns are shown as the scene has them.
    if (control && "value" in control && !axes.some((axis) => axis.name === name))
      control.value = value;
  }
  const units = settings.layers === "none" ? [] : settings.layers.split(",");
  layers.forEach((select, depth) => {
    select.value = units[depth] ?? "";
    select.disabled = depth > units.length;
  });
}

let offered = "";

/**
 * Show the controls that apply, and let the picture's columns be chosen from the scene's.
 * @param {Settings} settings
 * @param {Scene | undefined} scene
 * @param {boolean} opened whether the reader has given a file
 */
export function showWhatApplies(settings, scene, opened) {
  const { data, model } = settings;
  const shape = setup.shapes.includes(data);
  const table = !shape && data !== "points";
  /** @type {Record<string, boolean>} */
  const holds = {
    shape,
    opened,
    square: inSquare(settings),
    points: data === "points",
    file: data === "file",
    columns: table && (scene?.offered.length ?? 0) > 1,
    sampled: shape || (table && Array.from(scene?.held ?? []).some(Boolean)),
    network: model === "network",
    penalised: model === "network" || scene?.classes.length !== 0, // least squares takes none
  };
  root.classList.toggle("pg-editable", holds.square);
  for (const element of conditional) {
    const hidden = !element.dataset.when?.split(" ").every((word) => holds[word]);
    if (element.hidden !== hidden) element.hidden = hidden;
  }
  write(part("#pg-sample", HTMLElement), shape ? "Other points" : "Other split");
  if (scene && holds.columns) offerColumns(scene);
}

/** @param {Scene} scene */
function offerColumns(scene) {
  const names = scene.axes.map((axis) => axis.name);
  if (scene.kind === "curve" || scene.kind === "probabilities") names[1] = names[0];
  const key = JSON.stringify([scene.offered, names]);
  if (key === offered) return;
  offered = key;
  axes.forEach((select, i) => {
    select.replaceChildren(
      ...scene.offered.map((name, j) => make("option", { value: `${j + 1}` }, name)),
    );
    select.selectedIndex = scene.offered.indexOf(names[i]);
  });
}

/** The picture's columns as they stand in the form, so that choosing one leaves the other be. */
export const chosenColumns = () => Object.fromEntries(axes.map(({ name, value }) => [name, value]));
