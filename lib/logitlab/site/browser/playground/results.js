// How the model is doing: the remarks, the scores, the losses and where the mistakes are.

import { Losses, Residuals } from "./charts.js";
import { make, part, write } from "./page.js";
import { figures, percent, swatch, whole } from "./style.js";

/** @import { Frame, Scene, Score, Scores } from "./types" */

const losses = new Losses(part("#pg-losses", HTMLElement));
const residualsBox = part("#pg-residuals", HTMLElement);
const residuals = new Residuals(residualsBox);
const confusionBox = part("#pg-confusion", HTMLElement);
const scoresTable = part("#pg-scores", HTMLTableElement);

/** @type {WeakMap<Element, string>} */
const shown = new WeakMap();

/**
 * Fill an element afresh, if what it shows has changed.
 * @param {Element} element
 * @param {unknown} content
 * @param {() => Node[]} build
 */
function refresh(element, content, build) {
  const key = JSON.stringify(content);
  if (shown.get(element) !== key) element.replaceChildren(...build());
  shown.set(element, key);
}

/**
 * @param {string} scope
 * @param {...(Node | string)} content
 */
const header = (scope, ...content) => make("th", { scope }, ...content);

/** @param {Scores} scores */
function showScores({ training, held_out, baseline, confusion }) {
  const plainly = confusion.length ? percent : figures;
  /** @type {[string, Score | undefined][]} */
  const named = [
    ["Training", training],
    ["Held out", held_out],
    ["Baseline", baseline],
  ];
  const rows = named.flatMap(([name, score]) =>
    score ? [[name, figures(score.loss), plainly(score.plainly)]] : [],
  );
  const heads = ["loss", confusion.length ? "right" : "typical error"];
  refresh(scoresTable, [heads, rows], () => [
    make("tr", {}, make("td", {}), ...heads.map((head) => header("col", head))),
    ...rows.map(([name, ...cells]) =>
      make(
        "tr",
        { className: `pg-${name.toLowerCase().replace(" ", "-")}` },
        header("row", name),
        ...cells.map((cell) => make("td", {}, cell)),
      ),
    ),
  ]);
}

/**
 * @param {Scene} scene
 * @param {number[]} classes
 * @param {Scores} scores
 */
function showConfusion(scene, classes, { confusion, held_out }) {
  const names = classes.map((k) => scene.classes[k]);
  const most = Math.max(...confusion.flat());
  const caption = `${held_out ? "Held out" : "Training"}: true class by prediction`;
  const cell = (/** @type {number} */ count) => {
    const td = make("td", {}, whole(count));
    td.style.setProperty("--share", String(count && 0.2 + count / most));
    return td;
  };
  const column = (/** @type {number} */ k, /** @type {number} */ i) =>
    make(
      "th",
      { scope: "col", title: names[i] },
      swatch(k),
      make("span", { className: "visually-hidden" }, names[i]),
    );
  refresh(confusionBox, [names, confusion, caption], () => [
    make(
      "table",
      {},
      make("caption", {}, caption),
      make("tr", {}, make("td", {}), ...classes.map(column)),
      ...confusion.map((counts, i) =>
        make("tr", {}, header("row", swatch(classes[i]), names[i]), ...counts.map(cell)),
      ),
    ),
  ]);
}

/** @param {Frame} frame */
function showRemarks({ remarks: [first, ...others], scene, drawing }) {
  // A table's refusal is told in full. In the square the picture must not move under the hand.
  const isRefusal = !drawing && (scene?.standardised ?? true) && Boolean(first.text);
  part(".pg-stage", HTMLElement).classList.toggle("pg-long", isRefusal);
  write(part("#pg-headline strong", HTMLElement), first.title);
  write(part("#pg-headline span", HTMLElement), first.text);
  refresh(part("#pg-remarks", HTMLElement), others, () =>
    others.map(({ title, text }) => make("li", {}, make("strong", {}, title), ` ${text}`)),
  );
}

/** @param {Frame} frame */
export function showResults(frame) {
  const { scene, drawing, scores, history } = frame;
  showRemarks(frame);
  losses.show(history);
  const hasClasses = Boolean(scene?.classes.length);
  scoresTable.hidden = !scores;
  confusionBox.hidden = !scores || !hasClasses;
  residualsBox.hidden = !scores || hasClasses;
  if (!scene || !drawing || !scores) return;
  showScores(scores);
  if (hasClasses) showConfusion(scene, drawing.classes, scores);
  else residuals.show(scene, drawing);
}
