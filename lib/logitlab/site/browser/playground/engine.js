// The page's own Python: starting it, calling it, and telling the reader while they wait.

import { part, write } from "./page.js";

const SESSION = "logitlab.playground.session";
const PATIENCE = 700; // milliseconds before a call is said to be slow

const box = part("#pg-wait", HTMLElement);
const bar = part("#pg-wait progress", HTMLProgressElement);
const stop = part("#pg-wait button", HTMLButtonElement);

/**
 * @param {string} text "" for nothing to wait for
 * @param {number | null} fraction
 */
function showWait(text, fraction = null) {
  box.hidden = !text;
  write(part("#pg-wait p", HTMLElement), text);
  if (fraction === null) bar.removeAttribute("value");
  else bar.value = fraction;
}

export class Engine {
  #python = logitlab.newPython();
  #calls = 0;
  /** Whether Python has answered since it last started. */
  ready = false;
  /** How many times Python has been stopped, and has forgotten everything. */
  stops = 0;

  constructor() {
    this.#python.watch((progress) => {
      if (progress) showWait(progress.text, progress.fraction);
    });
    stop.addEventListener("click", () => {
      this.ready = false;
      this.stops += 1;
      this.#python.stop();
    });
  }

  /**
   * Call a function of the playground's session.
   * @param {string} name
   * @param {...unknown} args
   * @returns {Promise<any>}
   */
  async call(name, ...args) {
    const slow = setTimeout(() => {
      if (!this.ready) return;
      showWait("Working…");
      stop.hidden = false;
    }, PATIENCE);
    this.#calls += 1;
    try {
      const answer = await this.#python.call(`${SESSION}.${name}`, ...args);
      this.ready = true;
      return answer;
    } finally {
      clearTimeout(slow);
      this.#calls -= 1;
      if (!this.#calls) box.hidden = stop.hidden = true;
    }
  }
}
