// The reader's placed points. Every drawing is kept with the rest of their work as it is made,
// so that Clear, another data set or someone's link loses nothing.

import { allows } from "./address.js";
import { make, part, warn } from "./page.js";

const KIND = "drawing:";
const list = part("#pg-drawings", HTMLSelectElement);
const when = new Intl.DateTimeFormat("en-GB", {
  day: "numeric",
  month: "short",
  hour: "2-digit",
  minute: "2-digit",
});

/** The key of the drawing on show: its kind, and the time when it was begun. */
let current = "";
/** Its points, as this page last knew them. */
let last = "";
let warned = false;

/** The kept drawings, newest first. A loaded file may hold anything, so each is checked. */
function kept() {
  return logitlab.work
    .keys()
    .filter((key) => /^drawing:\d{1,15}$/.test(key))
    .map((key) => ({ key, begun: Number(key.slice(KIND.length)), points: logitlab.work.get(key) }))
    .flatMap(({ points, ...rest }) =>
      typeof points === "string" && allows("points", points) ? [{ ...rest, points }] : [],
    )
    .sort((a, b) => b.begun - a.begun);
}

function showList() {
  const options = kept().map(({ key, begun, points }) =>
    make("option", { value: key }, `${when.format(begun)}, ${points.split(";").length} points`),
  );
  list.replaceChildren(
    make("option", { value: "", hidden: true }, options.length ? "Open one…" : "None yet"),
    ...options,
  );
  list.value = current;
  part("#pg-forget", HTMLButtonElement).disabled = !current;
}

/** The points of the newest drawing. */
export const newest = () => kept()[0]?.points ?? "";

/** These points have been opened. If they are not a kept drawing, an edit will begin a new one. */
export function opened(/** @type {string} */ points) {
  current = kept().find((drawing) => drawing.points === points)?.key ?? "";
  last = points;
  showList();
}

/** Keep the edited points. */
export function keep(/** @type {string} */ points) {
  if (points === last) return;
  // If another tab has changed the drawing meanwhile, both versions are kept.
  if (!current || logitlab.work.get(current) !== last) current = `${KIND}${Date.now()}`;
  if (!points) forget();
  else if (!logitlab.work.set(current, points) && !warned) {
    warned = true;
    warn("This browser will not keep your points. They are in the page's address: bookmark it.");
  }
  last = points;
  showList();
}

/** Go back to earlier points: those of another drawing, or of this one before an edit. */
export function revert(/** @type {string} */ points) {
  if (kept().some((drawing) => drawing.points === points)) opened(points);
  else keep(points);
}

/** Remove the drawing on show from those that are kept. */
export function forget() {
  logitlab.work.remove(current);
  current = "";
}

/** @param {(points: string) => void} open called with the drawing that the reader picks */
export function offerDrawings(open) {
  list.addEventListener("change", () =>
    open(kept().find(({ key }) => key === list.value)?.points ?? ""),
  );
  logitlab.work.watch((key) => key.startsWith(KIND) && showList());
}
