// The playground's settings, and what follows when the reader or the address changes them.

import { readSettings, usualSettings, writePoints, writeSettings } from "./address.js";
import { chosenColumns, inSquare, showSettings, showWhatApplies } from "./controls.js";
import * as drawings from "./drawings.js";
import { Driver } from "./driver.js";
import { Editing } from "./editing.js";
import { Engine } from "./engine.js";
import { experiments, markChanged, storedFrame, tell } from "./experiments.js";
import { ReadersFile } from "./file.js";
import { part, root, setup, warn } from "./page.js";
import { View, wordsOnly } from "./view.js";

/** @import { Frame, Point, Settings } from "./types" */

const FIRST_RUN = 200; // epochs for which a network is trained when the reader turns to one
/** A network that is playing goes on from its weights when one of these changes. */
const GENTLE = ["rule", "rate", "batch", "penalty"];
/** These say which points there are. */
const OF_DATA = ["data", "size", "noise", "sample"];
const AUTOMATIC_COLUMNS = { across: "0", up: "0" };
const MOST_FAULTS_TOLD = 3;
const EXPERIMENT = "experiment-";

const experimentNamed = (/** @type {string} */ text) =>
  experiments.find(({ name }) => name === text);

export class Playground {
  settings = usualSettings();
  engine = new Engine();
  view = new View();
  file = new ReadersFile(this.engine, () => this.change({ data: "file" }));
  driver = new Driver({
    compute: (settings, carryOn) => this.#compute(settings, carryOn),
    show: (frame, settings) => this.#show(frame, settings),
    settle: () => this.#settle(),
    fail: (error) => this.#fail(error),
  });
  editing = new Editing(this.view.picture, {
    points: () => this.#editablePoints(),
    change: (points, begins) => this.#edit(points, begins),
    rest: (dragged = false) => this.#rest(dragged),
  });

  /** @type {Settings[]} The data as it was before each edit. */
  #earlier = [];
  /** @type {{ text: string, means: string } | null} The address, and its settings written out. */
  #address = null;
  #edited = false;
  #unavailable = false;

  /** Take the settings from the address. An ordinary anchor in the page changes nothing. */
  followAddress() {
    const text = location.hash.slice(1);
    const isAnchor = Boolean(document.getElementById(text)) && !text.startsWith(EXPERIMENT);
    if (this.#address && isAnchor) this.#address = { text, means: "" };
    if (this.#address?.text === text) return;
    const experiment = !text || isAnchor ? experiments[0] : experimentNamed(text);
    const { settings, faults } = readSettings(experiment?.settings ?? text);
    if (!experiment && text.startsWith(EXPERIMENT)) faults[0] = "It names no experiment here.";
    const told = faults.slice(0, MOST_FAULTS_TOLD).join(" ");
    warn(told && `Part of this page's address was not understood, and is ignored. ${told}`);

    this.#address = { text, means: writeSettings(settings) };
    this.driver.playing = false;
    tell(experiment);
    this.#adopt(settings, Number(settings.epoch));
    if (this.engine.ready) return;
    this.#show(wordsOnly("", ""), settings);
    if (!experiment) return;
    storedFrame(experiment).then((frame) => {
      if (frame && !this.engine.ready && this.#address?.text === text) this.#show(frame, settings);
    });
  }

  /** Go to an experiment, leaving the present settings behind the Back button. */
  openExperiment(/** @type {string} */ name) {
    history.pushState(null, "", `#${name}`);
    this.#address = null;
    this.followAddress();
  }

  /** @param {Settings} changes */
  change(changes) {
    if (this.#unavailable) return;
    const { driver, settings: before } = this;
    const isOtherData = "data" in changes;
    if (isOtherData) {
      const points = changes.data === "points" ? drawings.newest() : "";
      changes = { ...AUTOMATIC_COLUMNS, points, ...changes };
      if (changes.data !== before.data || before.points) history.pushState(null, "", location.href);
      tell();
    } else if ("across" in changes || "up" in changes) {
      changes = { ...chosenColumns(), ...changes };
    }
    markChanged();
    const settings = { ...before, ...changes };
    if (changes.data === "file" && before.data !== "file") {
      // A file starts with the plainest model, not with whatever an experiment left behind.
      this.#adopt({ ...usualSettings(), data: "file" }, 0);
    } else if (driver.playing && Object.keys(changes).every((name) => GENTLE.includes(name))) {
      this.settings = settings;
      driver.carryOn(settings);
    } else {
      const epoch = this.#epoch();
      this.#adopt(settings, "model" in changes ? epoch || FIRST_RUN : epoch);
    }
    // Python is a long time starting, and the stored picture is of other settings.
    if (!this.engine.ready) this.#show(wordsOnly("", ""), this.settings);
    this.#writeAddress();
  }

  /** Draw again: the next sample of the data, or the next starting weights. */
  redraw(/** @type {"sample" | "seed"} */ name) {
    const next = (Number(this.settings[name]) + 1) % Number(setup.rules[name].greatest);
    this.change({ [name]: String(next) });
  }

  /** Begin a new drawing. The old one is still among those that are kept. */
  clear() {
    this.#remember();
    this.change({ data: "points", points: "" });
  }

  undo() {
    const data = this.#earlier.pop();
    if (!data) return;
    part("#pg-undo", HTMLButtonElement).disabled = !this.#earlier.length;
    drawings.revert(data.points);
    this.settings = { ...this.settings, ...data };
    this.#showControls();
    this.driver.carryOn(this.settings);
    this.#writeAddress();
  }

  /** The address of the present settings. */
  link() {
    this.#writeAddress();
    const { text = "", means = "" } = this.#address ?? {};
    return new URL(`#${experimentNamed(text) ? text : means}`, location.href).href;
  }

  /** The epoch that the picture is at, or is on its way to. */
  #epoch() {
    const { playing, epoch, goal } = this.driver;
    return playing ? epoch : goal || (this.engine.ready ? epoch : 0);
  }

  /**
   * @param {Settings} settings
   * @param {number} epoch
   */
  #adopt(settings, epoch) {
    const isOtherData = [...OF_DATA, "points"].some(
      (name) => settings[name] !== this.settings[name],
    );
    const isCleared = settings.data === "points" && !settings.points;
    if (isOtherData && !isCleared) this.#earlier = [];
    part("#pg-undo", HTMLButtonElement).disabled = !this.#earlier.length;
    this.settings = settings;
    drawings.opened(settings.points);
    this.#showControls();
    if (!this.#unavailable) this.driver.start(settings, epoch);
  }

  #showControls() {
    showSettings(this.settings);
    showWhatApplies(this.settings, this.view.frame.scene, this.file.opened);
    this.editing.enable(inSquare(this.settings) && !this.#unavailable);
  }

  #editablePoints() {
    const { settings, view } = this;
    const isOnShow =
      OF_DATA.every((name) => view.settings[name] === settings[name]) && view.frame.scene;
    const isPlaced = settings.data === "points" && inSquare(view.settings);
    return !this.#unavailable && inSquare(settings) && (isOnShow || isPlaced) ? view.points : null;
  }

  #remember() {
    this.#earlier.push({ data: this.settings.data, points: this.settings.points });
    part("#pg-undo", HTMLButtonElement).disabled = false;
  }

  /**
   * @param {Point[]} points
   * @param {boolean} begins
   */
  #edit(points, begins) {
    if (begins) this.#remember();
    const wasMadeUp = this.settings.data !== "points";
    this.settings = { ...this.settings, data: "points", points: writePoints(points) };
    this.#edited = true;
    this.driver.carryOn(this.settings);
    this.view.showPoints(points);
    if (wasMadeUp) showSettings(this.settings);
    markChanged();
  }

  /** @param {boolean} dragged */
  #rest(dragged) {
    if (this.#edited) drawings.keep(this.settings.points);
    // What was put off during a drag is worked out now.
    if (this.#edited && dragged) this.driver.carryOn(this.settings);
    this.#edited = false;
    this.#writeAddress();
  }

  /** An experiment's name, or a mistyped address, stays in place until a setting changes. */
  #writeAddress() {
    const text = writeSettings({ ...this.settings, epoch: String(this.#epoch()) });
    if (text === this.#address?.means || this.editing.dragging) return;
    this.#address = { text, means: text };
    history.replaceState(null, "", `#${text}`);
  }

  /**
   * @param {Settings} settings
   * @param {boolean} carryOn
   * @returns {Promise<Frame>}
   */
  async #compute(settings, carryOn) {
    root.dataset.state = "working";
    if (settings.data === "file") await this.file.send();
    return this.engine.call("show", settings, carryOn, this.editing.dragging);
  }

  /**
   * @param {Frame} frame
   * @param {Settings} settings
   */
  #show(frame, settings) {
    this.view.show(frame, settings, this.settings);
    this.view.showTraining(this.driver.training && this.engine.ready);
    for (const button of ["#pg-train", "#pg-step"]) {
      part(button, HTMLButtonElement).disabled = !frame.trainable || !this.engine.ready;
    }
    showWhatApplies(this.settings, frame.scene, this.file.opened);
    part("#pg-code", HTMLButtonElement).disabled = !frame.drawing || !this.engine.ready;
  }

  #settle() {
    this.view.showTraining(false);
    if (this.engine.ready) this.#writeAddress();
    root.dataset.state = this.#unavailable ? "unavailable" : "resting";
  }

  /** @param {Error} error */
  #fail(error) {
    if (error.name === "Unavailable") {
      this.#unavailable = true;
      for (const fieldset of root.querySelectorAll("fieldset")) fieldset.disabled = true;
      this.#showControls();
      const note = part("#pg-unavailable", HTMLElement);
      note.hidden = false;
      note.append(` ${error.message}`);
    } else if (error.name === "Stopped") {
      this.#show(wordsOnly("Stopped.", "Change a setting to go on."), this.settings);
    } else {
      this.#show(wordsOnly("Something went wrong.", error.message), this.settings);
      reportError(error);
    }
  }
}
