// The file in which a reader carries their work to another browser.

const FORMAT = "logitlab work";
const VERSION = 1;
const LARGEST_MB = 10; // more than a browser will keep
const KEY = /^[a-z-]+:[^]{1,200}$/;
const NOT_OURS = "That is not a file saved by “Save my work”.";

/** @param {Record<string, unknown>} work */
export const fileText = (work) => `${JSON.stringify({ format: FORMAT, version: VERSION, work }, null, 1)}\n`;

/** @param {[string, unknown]} entry */
function isSound([key, value]) {
  if (key.startsWith("solved:") && value !== true) return false;
  if (key.startsWith("cell:") && typeof value !== "string") return false;
  return KEY.test(key) && value !== null;
}

/**
 * All of a file's entries, or else an error that says why it is refused.
 * @param {File} file
 * @returns {Promise<[string, unknown][]>}
 */
export async function entriesOf(file) {
  if (file.size > LARGEST_MB * 1e6) throw new Error(`${NOT_OURS} It is over ${LARGEST_MB} MB.`);
  const text = await file.text();
  let saved;
  try {
    saved = JSON.parse(text);
  } catch {
    throw new Error(text.includes(FORMAT) ? "That file is damaged, or was cut short." : NOT_OURS);
  }
  if (saved?.format !== FORMAT) throw new Error(NOT_OURS);
  if (saved.version > VERSION) throw new Error("That file comes from a newer edition of the book.");
  if (saved.version !== VERSION || saved.work?.constructor !== Object) throw new Error("That file is damaged.");
  const entries = Object.entries(saved.work);
  const unsound = entries.find((entry) => !isSound(entry));
  if (unsound) throw new Error(`That file is damaged, at “${unsound[0].slice(0, 60)}”.`);
  return entries;
}
