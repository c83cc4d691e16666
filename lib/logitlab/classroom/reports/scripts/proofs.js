/* global Ticks, typeset */

/** The proofs page: one answer at a time, marked from the keyboard. */

/** @param {string} selector
 * @param {ParentNode} [within]
 * @returns {any} */
const one = (selector, within = document) => within.querySelector(selector);
/** @param {string} selector
 * @param {ParentNode} [within]
 * @returns {any[]} */
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

const SHORTCUTS = 9;
const NOT_KEPT = "This browser is not keeping your work. Save the file before you close the page.";
const ticks = new Ticks(JSON.parse(one("#state").textContent));
const items = all(".item");
const [markBox, commentBox] = [one("#mark"), one("#comment")];
let item = items[0];
let atRisk = false; // there are ticks that neither the browser nor a saved file holds

let savedAt = 0;
/** Answers with an automatic mark that have been looked at. @type {Set<HTMLElement>} */
const visited = new Set();

const current = () => ticks.get(item.id);
const outOf = () => Number(item.dataset.outOf);
/** @param {HTMLElement} other */
const isWaiting = (other) => !other.dataset.automatic && ticks.get(other.id).mark === null;
/** @param {HTMLElement} other */
const isToCheck = (other) =>
  Boolean(other.dataset.automatic) && !visited.has(other) && ticks.get(other.id).mark === null;
/** @param {string} comment */
const linesOf = (comment) => comment.split("\n").map((line) => line.trim()).filter(Boolean);
/** @param {string} text */
const say = (text) => (one("#notice").textContent = text);

/** @param {Partial<Tick>} change */
async function record(change) {
  const written = ticks.set(item.id, change);
  draw();
  try {
    await written;
    say("Kept in this browser.");
  } catch {
    atRisk = true;
    say(NOT_KEPT);
  }
}

/** The mark is the sum of the points that are ticked.
 * @param {number[]} points */
function tick(points) {
  const boxes = all(".rubric input", item);
  const sum = points.reduce((total, point) => total + Number(boxes[point].value), 0);
  record({ points, mark: Math.min(outOf(), Number(sum.toFixed(3))) });
}

/** With no rubric, a digit is the mark itself.
 * @param {number} number counted from 1 */
function pressDigit(number) {
  const count = all(".rubric input", item).length;
  if (!count && number <= outOf()) record({ points: [], mark: number });
  if (number > count) return;
  const { points } = current();
  const point = number - 1;
  tick(points.includes(point) ? points.filter((other) => other !== point) : [...points, point]);
}

/** Every line of comment used on this question. A line keeps its number while the page is open.
 * @type {Map<string, string[]>} */
const banks = new Map();

function bank() {
  const { question } = item.dataset;
  const typing = document.activeElement === commentBox;
  const sources = items.filter((i) => i.dataset.question === question && !(typing && i === item));
  const used = sources.flatMap((source) => linesOf(ticks.get(source.id).comment));
  const lines = [...new Set([...(banks.get(question) ?? []), ...used])];
  banks.set(question, lines);
  return lines;
}

/** @param {string | undefined} line */
function toggleComment(line) {
  if (!line) return;
  const lines = linesOf(current().comment);
  const changed = lines.includes(line) ? lines.filter((other) => other !== line) : [...lines, line];
  record({ comment: changed.join("\n") });
}

function drawBank() {
  const used = linesOf(current().comment);
  const list = one("#bank");
  bank().forEach((line, place) => {
    const button = list.children[place] ?? list.appendChild(one("#reuse").content.firstElementChild.cloneNode(true));
    one("kbd", button).textContent = place < SHORTCUTS ? `⇧${place + 1}` : "";
    one("span", button).textContent = line;
    button.setAttribute("aria-pressed", String(used.includes(line)));
    button.onclick = () => toggleComment(line);
  });
}

function draw() {
  const { mark, points, comment } = current();
  all(".rubric input", item).forEach((box, point) => (box.checked = points.includes(point)));
  if (document.activeElement !== markBox) markBox.value = mark ?? "";
  if (document.activeElement !== commentBox) commentBox.value = comment;
  markBox.placeholder = item.dataset.automatic ?? "";
  one("#out-of").textContent = outOf();
  drawBank();
  const waiting = items.filter(isWaiting).length;
  one("#place").textContent = `${items.indexOf(item) + 1} of ${items.length}`;
  const toCheck = items.filter(isToCheck).length;
  const left = [waiting && `${waiting} to mark`, toCheck && `${toCheck} to check`];
  one("#left").textContent = left.filter(Boolean).join(", ") || "all marked";
  const unsaved = ticks.fresh.filter(({ time }) => time > savedAt).length;
  one("#fresh").textContent = unsaved ? `(${unsaved} new)` : "";
}

/** @param {HTMLElement | undefined} next */
function show(next) {
  if (!next) return;
  /** @type {HTMLElement} */ (document.activeElement)?.blur();
  item.hidden = true;
  item = next;
  item.hidden = false;
  visited.add(item);
  one(".judgement", item).insertBefore(one("#controls"), one(".solution", item));
  for (const frame of all("iframe:not([src])", item)) frame.src = frame.dataset.src;
  one("#bank").replaceChildren();
  markBox.setCustomValidity("");
  typeset(item);
  draw();
  scrollTo(0, 0);
}

function showNextWaiting() {
  const place = items.indexOf(item);
  const others = [...items.slice(place + 1), ...items.slice(0, place)];
  const next = others.find(isWaiting) ?? others.find(isToCheck);
  if (next) show(next);
  else if (isWaiting(item)) say("This is the last one to mark.");
  else say("All are marked. Press S to save the file.");
}

function typeMark() {
  const text = markBox.value.trim().replace(",", ".");
  const valid = !text || (/^(\d+\.?\d*|\.\d+)$/.test(text) && Number(text) <= outOf());
  markBox.setCustomValidity(valid ? "" : `Give a mark from 0 to ${outOf()}.`);
  // Or "25", mistyped for 2.5, would leave behind the 2 that it began with.
  record({ mark: valid && text ? Number(text) : null });
}

/** A photograph often lies on its side. In a square box it can turn without moving the page. */
function turnPictures() {
  for (const picture of all(".answer img", item)) {
    picture.classList.add("turned");
    picture.style.rotate = `${(parseInt(picture.style.rotate || "0") + 90) % 360}deg`;
  }
}

/** A point typed after a digit goes on with that mark, as in 1.5. */
function typeDecimals() {
  markBox.focus();
  markBox.value = `${Math.floor(current().mark ?? 0)}.`;
}

async function save() {
  const name = await ticks.download();
  atRisk = false;
  savedAt = Date.now();
  draw();
  say(`Saved ${name}. ${one("#save").dataset.then}`);
}

/** @type {Record<string, () => void>} */
const ACTIONS = {
  a: () => record({ points: all(".rubric input", item).map((_, point) => point), mark: outOf() }),
  u: () => record({ points: [], mark: null }),
  c: () => commentBox.focus(),
  m: () => markBox.select(),
  n: () => document.body.classList.toggle("named"),
  r: turnPictures,
  s: save,
  ".": typeDecimals,
  ",": typeDecimals,
  enter: showNextWaiting,
  arrowright: () => show(items[items.indexOf(item) + 1]),
  arrowleft: () => show(items[items.indexOf(item) - 1]),
};

/** @param {KeyboardEvent} event */
function onKey(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (target === markBox || target === commentBox) {
    const done = event.key === "Escape" || (event.key === "Enter" && !event.shiftKey);
    if (!done) return;
    event.preventDefault();
    if (event.key === "Escape") markBox.setCustomValidity("");
    if (markBox.reportValidity()) target.blur();
    return;
  }
  if (event.key === "Enter" && target.matches("button, summary, a")) return;
  // By the key's place, since Shift turns a digit into a different sign on every keyboard.
  const digit = Number(event.code.match(/^(?:Digit|Numpad)(\d)$/)?.[1]);
  const action = ACTIONS[event.key.toLowerCase()];
  if (action) action();
  else if (digit === 0) record({ points: [], mark: 0 });
  else if (digit && event.shiftKey) toggleComment(bank()[digit - 1]);
  else if (digit) pressDigit(digit);
  else return;
  event.preventDefault();
}

async function start() {
  await ticks.open().catch(() => say(NOT_KEPT));
  document.addEventListener("keydown", onKey);
  for (const button of all("[data-key]")) button.onclick = ACTIONS[button.dataset.key];
  // After a click, Enter should move on and not press the button again.
  document.addEventListener("click", ({ target, detail }) => {
    if (detail) /** @type {HTMLElement} */ (target).closest("button")?.blur();
  });
  for (const rubric of all(".rubric")) {
    rubric.onchange = () => tick(all("input", rubric).flatMap((box, n) => (box.checked ? [n] : [])));
  }
  // A PDF that has been clicked on keeps the keyboard to itself.
  for (const frame of all("iframe")) frame.onpointerleave = () => focus();
  addEventListener("blur", () => {
    if (document.activeElement?.matches("iframe")) say("The PDF has the keys. Point away from it.");
  });
  markBox.oninput = typeMark;
  commentBox.oninput = () => record({ comment: commentBox.value });
  markBox.onblur = commentBox.onblur = () => setTimeout(draw);
  addEventListener("focus", () => ticks.refresh().then(draw));
  addEventListener("beforeunload", (event) => atRisk && event.preventDefault());
  show(items.find(isWaiting) ?? items.find(isToCheck) ?? item);
  document.body.dataset.ready = "";
}

if (item) start();
