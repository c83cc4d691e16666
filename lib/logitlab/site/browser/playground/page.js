// The playground's element, what it was built with, and small helpers for the rest.

/** @import { Setup } from "./types" */

export const root = /** @type {HTMLElement} */ (document.querySelector(".playground"));

/** @type {Setup} */
export const setup = JSON.parse(root.dataset.setup ?? "");

/**
 * The part of the playground that a selector names.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} kind
 * @returns {T}
 */
export function part(selector, kind) {
  const found = root.querySelector(selector);
  if (!(found instanceof kind)) throw new Error(`The playground has no ${selector}.`);
  return found;
}

/**
 * A new element. Strings among its children stay text, whatever they hold.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Record<string, unknown>} properties
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[K]}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * Set an element's text, unless it is the same: a screen reader would say it again.
 * @param {Element} element
 * @param {string} text
 */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** The size of an element's letters in pixels. They grow on a large screen, and the plots too. */
export const em = (/** @type {Element} */ element) =>
  parseFloat(getComputedStyle(element).fontSize);

const alertBox = part("#pg-alert", HTMLElement);
part("#pg-alert button", HTMLButtonElement).addEventListener("click", () => warn(""));

/** Tell the reader what was refused, until they close the message. "" closes it. */
export function warn(/** @type {string} */ message) {
  alertBox.hidden = !message;
  write(part("#pg-alert p", HTMLElement), message);
  if (message) alertBox.scrollIntoView({ block: "nearest" });
}
