// Everything that is drawn from a frame.

import { readPoints } from "./address.js";
import { inSquare } from "./controls.js";
import { showLegend } from "./legend.js";
import { Network } from "./network.js";
import { part, root, setup, write } from "./page.js";
import { Picture, pointsOf } from "./picture.js";
import { showResults } from "./results.js";
import { whole } from "./style.js";

/** @import { Frame, Point, Settings } from "./types" */

/**
 * A frame that has only words.
 * @param {string} title
 * @param {string} text
 * @returns {Frame}
 */
export const wordsOnly = (title, text) => ({
  remarks: [{ title, text }],
  formulas: [],
  epoch: 0,
  trainable: false,
});

export class View {
  picture = new Picture(setup.square);
  frame = wordsOnly("", "");
  /** @type {Settings} The settings that the frame was made with. */
  settings = {};
  /** @type {Point[]} */
  points = [];
  #network = new Network((unit) => this.picture.showUnit(unit));
  #pictures = 0;

  /**
   * @param {Frame} frame
   * @param {Settings} settings those of the frame
   * @param {Settings} latest the reader's, which may have moved on
   */
  show(frame, settings, latest) {
    [this.frame, this.settings] = [frame, settings];
    const scene = frame.scene ?? setup.square;
    const isEmpty = !frame.scene && !inSquare(settings);
    this.picture.element.classList.toggle("pg-empty", isEmpty);
    root.classList.toggle("pg-refused", isEmpty && Boolean(frame.remarks[0].text));
    this.picture.showModel(scene, frame.drawing);
    // A point under the reader's hand is drawn where it is now, ahead of the fit.
    const isPlaced = latest.data === "points" && inSquare(settings);
    this.showPoints(isPlaced ? readPoints(latest.points) : pointsOf(scene, frame.drawing));
    showLegend(scene, this.points, inSquare(settings));
    this.#network.show(frame, settings.activation);
    showResults(frame);
    write(part("#pg-epoch", HTMLElement), whole(frame.epoch));
    root.dataset.pictures = String(++this.#pictures);
  }

  /** @param {Point[]} points */
  showPoints(points) {
    this.points = points;
    this.picture.showPoints(points);
  }

  /** While a network trains, the button pauses it, and screen readers are spared each epoch. */
  showTraining(/** @type {boolean} */ training) {
    write(part("#pg-train", HTMLElement), training ? "Pause" : "Train");
    part("#pg-headline", HTMLElement).ariaLive = training ? "off" : "polite";
  }
}
