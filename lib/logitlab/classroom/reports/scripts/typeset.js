/* global katex */

/** Typeset the mathematics in a part of the page, except what is hidden for now.
 * @param {ParentNode} part */
function typeset(part) {
  for (const element of part.querySelectorAll(".math:not(.typeset)")) {
    if (element.closest("[hidden]")) continue;
    element.classList.add("typeset");
    katex.render(element.textContent, /** @type {HTMLElement} */ (element), {
      displayMode: !element.matches("span"),
      throwOnError: false,
      strict: false,
      maxSize: 20,
    });
  }
}

typeset(document);
