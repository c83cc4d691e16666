// Finds the parts of an editor that the page was built with.

/**
 * @param {Element} box
 * @param {string} selector
 */
export const part = (box, selector) => /** @type {HTMLElement} */ (box.querySelector(selector));

/**
 * Enables each button, and gives it its action.
 * @param {Element} box
 * @param {Record<string, () => unknown>} actions
 */
export function connect(box, actions) {
  for (const [name, action] of Object.entries(actions)) {
    const button = part(box, `[data-action="${name}"]`);
    button.addEventListener("click", action);
    button.removeAttribute("disabled");
  }
}
