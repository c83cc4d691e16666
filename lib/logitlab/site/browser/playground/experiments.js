// The ready experiments, which are the cards further down the page.

import { make, part, write } from "./page.js";

/** @import { Frame } from "./types" */

const menu = part("#pg-experiment", HTMLSelectElement);
const story = part("#pg-story", HTMLElement);
const own = menu.options[0];
const INVITATION = own.text;

export const experiments = [
  .../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".experiment")),
].map((card) => ({ card, name: card.dataset.name ?? "", settings: card.dataset.settings ?? "" }));

/** @typedef {(typeof experiments)[number]} Experiment */

/** @type {Experiment | undefined} */
let told;

/**
 * Tell an experiment's story, or none.
 * @param {Experiment} [experiment]
 */
export function tell(experiment) {
  told = experiment;
  const paragraphs = experiment ? [...experiment.card.querySelectorAll("p")] : [];
  story.replaceChildren(...paragraphs.map((paragraph) => paragraph.cloneNode(true)));
  write(own, INVITATION);
  menu.value = experiment?.name ?? "";
}

/** The reader has changed the experiment. Its story stays, and choosing it again resets it. */
export function markChanged() {
  if (!told || !menu.value) return;
  write(own, `${menu.selectedOptions[0].text} (changed)`);
  menu.value = "";
}

/** @param {(name: string) => void} open */
export function offerExperiments(open) {
  menu.addEventListener("change", () => open(menu.value));
  part("#pg-next", HTMLElement).addEventListener("click", () => {
    const at = experiments.findIndex((experiment) => experiment === told);
    open(experiments[(at + 1) % experiments.length].name);
  });
}

/**
 * The experiment's last frame, which was worked out when the book was built.
 * @param {Experiment} experiment
 * @returns {Promise<Frame | undefined>}
 */
export function storedFrame({ card }) {
  return new Promise((resolve) => {
    /** @type {HTMLScriptElement & { frame?: Frame }} */
    const script = make("script", { src: card.dataset.frame });
    script.onload = script.onerror = () => {
      script.remove();
      resolve(script.frame);
    };
    document.head.append(script);
  });
}
