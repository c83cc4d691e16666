// The playground page: joins its buttons to the playground, and opens what the address asks for.

import "./playground.css";

import { listenToControls } from "./controls.js";
import { forget, offerDrawings } from "./drawings.js";
import { offerExperiments } from "./experiments.js";
import { part } from "./page.js";
import { Playground } from "./playground.js";
import { copyCode, copyLink } from "./sharing.js";

const playground = new Playground();
const { driver, engine } = playground;

/** @type {Record<string, () => unknown>} What each button does, by its id. */
const ACTIONS = {
  train: () => (driver.training ? driver.pause() : driver.play()),
  step: () => driver.step(),
  restart: () => driver.start(playground.settings, 0),
  sample: () => playground.redraw("sample"),
  seed: () => playground.redraw("seed"),
  undo: () => playground.undo(),
  clear: () => playground.clear(),
  forget() {
    forget();
    playground.clear();
  },
  link: () => copyLink(playground.link()),
  async code() {
    await driver.pause();
    await copyCode(await engine.call("code"), playground.settings.data === "file");
  },
};

for (const [name, act] of Object.entries(ACTIONS)) {
  part(`#pg-${name}`, HTMLButtonElement).addEventListener("click", act);
}
const speed = part("#pg-speed", HTMLSelectElement);
speed.addEventListener("change", () => (driver.speed = Number(speed.value)));

listenToControls((changes) => playground.change(changes));
offerDrawings((points) => playground.change({ data: "points", points }));
offerExperiments((name) => playground.openExperiment(name));
addEventListener("hashchange", () => playground.followAddress());
playground.followAddress();
