/* Cuts each paper into pages. Browsers take `break-before: right` for an ordinary break, so only
 * by counting a paper's pages can we give it an even number, and start the next on a new sheet. */

const PIXELS_A_MM = 96 / 25.4;
const PAGE_ROOM = 244 * PIXELS_A_MM; // the page in printed.html, less its footer and a little slack
const A4_HEIGHT = 273 * PIXELS_A_MM; // inside the margins; Letter is shorter
const TALLEST_PICTURE = 90 * PIXELS_A_MM; // as in printed.html

/** @typedef {{ element: Element, height: number }} Block */

/** Deal blocks onto pages, in order. A setting stays with its first question if both fit on one.
 * @param {Block[]} blocks
 * @returns {Block[][]} */
function dealPages(blocks) {
  /** @type {Block[][]} */
  const pages = [];
  let used = Infinity;
  blocks.forEach((block, i) => {
    const withNext = block.height + (blocks[i + 1]?.height ?? 0);
    const together = block.element.matches(".setting") && withNext <= PAGE_ROOM;
    if (used + (together ? withNext : block.height) > PAGE_ROOM) {
      pages.push([]);
      used = 0;
    }
    pages[pages.length - 1].push(block);
    used += block.height;
  });
  return pages;
}

/** The sides of paper that a page gets: one, unless it holds a single block that is too tall.
 * Then each side may end early, above a picture that does not fit on it.
 * @param {Block[]} page */
function sidesOf(page) {
  const height = page.reduce((sum, block) => sum + block.height, 0);
  if (height <= PAGE_ROOM) return 1;
  const hasPicture = page[0].element.querySelector("img");
  return Math.ceil(height / (PAGE_ROOM - (hasPicture ? TALLEST_PICTURE : 0)));
}

/** @param {string} tag
 * @param {(Node | string)[]} children */
function holding(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

/** @param {HTMLElement} paper
 * @param {Block[]} blocks */
function paginate(paper, blocks) {
  const { who = "", code = "", blank = "" } = paper.dataset;
  const pages = dealPages(blocks);
  if (blank && pages.reduce((sum, page) => sum + sidesOf(page), 0) % 2) {
    pages.push([{ element: holding("p", blank), height: 0 }]);
  }
  const made = pages.map((page, i) => {
    const marks = [who, code, `page ${i + 1} of ${pages.length}`];
    const footer = holding("footer", ...marks.map((text) => holding("span", text)));
    const element = holding("div", ...page.map((block) => block.element), footer);
    element.className = "page";
    // A page that runs on is stretched just into its last side, so A4 and Letter count alike.
    const further = sidesOf(page) - 1;
    if (further) element.style.minHeight = `${further * A4_HEIGHT + 20 * PIXELS_A_MM}px`;
    return element;
  });
  paper.replaceChildren(...made);
}

addEventListener("load", async () => {
  document.body.getBoundingClientRect(); // laying the text out is what starts its fonts loading
  await document.fonts.ready;
  const papers = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(".paper")]);
  // Everything is measured before anything moves, so the browser lays the class out only twice.
  const measured = papers.map((paper) =>
    [...paper.children].map((element) => ({
      element,
      height: element.getBoundingClientRect().height,
    })),
  );
  papers.forEach((paper, i) => paginate(paper, measured[i]));
});
