// Asks Python for frames, one at a time, until the picture has caught up with the settings.
// Changes made meanwhile are merged, so a drag never builds up a queue.

import { setup } from "./page.js";

/**
 * @import { Frame, Settings } from "./types"
 * @typedef {object} Client
 * @property {(settings: Settings, carryOn: boolean) => Promise<Frame>} compute
 * @property {(frame: Frame, settings: Settings) => void} show
 * @property {() => void} settle called when there is nothing more to do
 * @property {(error: Error) => void} fail
 */

export const LAST_EPOCH = setup.rules.epoch.greatest ?? 0;
const REPLAY = 60; // pictures in which a network is trained up to a given epoch
const FOLLOW = { epochs: 100, stride: 2 }; // how a paused network takes in a changed point

const nextPaint = () => new Promise(requestAnimationFrame);

export class Driver {
  /** The epoch on show, and the one to stop at. */
  epoch = 0;
  goal = 0;
  /** Whether the reader has pressed Train, and how many epochs they want for each picture. */
  playing = false;
  speed = 1;

  /** @type {Settings} */
  #settings = {};
  #stride = 1;
  #changed = false;
  #afresh = false;
  #busy = false;
  /** Whether training can go no further until something changes. */
  #stuck = false;
  /** @type {Promise<void>} */
  #work = Promise.resolve();
  #client;

  /** @param {Client} client */
  constructor(client) {
    this.#client = client;
  }

  get training() {
    const isShort = (this.#afresh ? 0 : this.epoch) < this.goal;
    return this.#settings.model === "network" && isShort && !this.#stuck;
  }

  /**
   * Fit from the start. A network is trained up to `epoch`, or on and on if it is playing.
   * @param {Settings} settings
   * @param {number} epoch
   */
  start(settings, epoch) {
    this.playing &&= settings.model === "network";
    this.goal = this.playing ? LAST_EPOCH : epoch;
    const isStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.#stride = isStill ? epoch : Math.ceil(epoch / REPLAY);
    this.#afresh = true;
    this.#change(settings);
  }

  /**
   * Go on from the present weights.
   * @param {Settings} settings
   */
  carryOn(settings) {
    if (!this.playing && this.epoch > 0 && this.goal < this.epoch + FOLLOW.epochs) {
      [this.goal, this.#stride] = [Math.min(LAST_EPOCH, this.epoch + FOLLOW.epochs), FOLLOW.stride];
    }
    this.#change(settings);
  }

  play() {
    [this.playing, this.goal] = [true, LAST_EPOCH];
    this.#run();
  }

  /** Stop training. The promise is kept once the last picture is on show. */
  pause() {
    [this.playing, this.goal] = [false, 0];
    return this.#work;
  }

  step() {
    // Quick presses add up; in the middle of a run, Step ends it.
    const from = this.playing || this.#stride > 1 ? this.epoch : Math.max(this.epoch, this.goal);
    [this.playing, this.goal, this.#stride] = [false, Math.min(LAST_EPOCH, from + 1), 1];
    this.#run();
  }

  /** @param {Settings} settings */
  #change(settings) {
    [this.#settings, this.#changed, this.#stuck] = [settings, true, false];
    this.#run();
  }

  #run() {
    if (!this.#busy) this.#work = this.#catchUp();
  }

  async #catchUp() {
    this.#busy = true;
    try {
      for (let coming = this.#ask(); coming;) {
        const [frame, settings] = await coming;
        this.epoch = frame.epoch;
        this.#stuck = !frame.trainable && !this.#changed;
        coming = this.#ask(); // Python works on the next frame while this one is drawn
        this.#client.show(frame, settings);
      }
    } catch (error) {
      this.#stuck = true;
      this.#client.fail(/** @type {Error} */ (error));
    }
    if (this.playing) this.goal = this.epoch;
    [this.#busy, this.playing] = [false, false];
    this.#client.settle();
  }

  /** @returns {Promise<[Frame, Settings, unknown]> | null} */
  #ask() {
    if (!this.#changed && !this.training) return null;
    const stride = this.playing ? this.speed : this.#stride;
    const ahead = Math.max(this.epoch, Math.min(this.goal, this.epoch + stride));
    const settings = { ...this.#settings, epoch: String(this.#afresh ? 0 : ahead) };
    const frame = this.#client.compute(settings, !this.#afresh);
    const pace = this.#changed ? null : nextPaint(); // train no faster than the screen can show
    this.#changed = this.#afresh = false;
    return Promise.all([frame, settings, pace]);
  }
}
