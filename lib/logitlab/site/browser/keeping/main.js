// The buttons that save the reader's work to a file, and load it from one.
import { element, find } from "../cells/dom.js";
import { chooseFile, saveFile } from "../page/files.js";
import { entriesOf, fileText } from "./work-file.js";

const { work } = logitlab;
const panel = find(document, ".your-work");
const status = find(panel, "[role=status]");

/** @param {string[]} keys */
function counted(keys) {
  const ticks = keys.filter((key) => key.startsWith("solved:")).length;
  const cells = keys.filter((key) => key.startsWith("cell:")).length;
  const counts = { tick: ticks, answer: keys.length - ticks - cells, "edited cell": cells };
  const present = Object.entries(counts).filter(([, count]) => count);
  const phrases = present.map(([noun, count]) => `${count} ${noun}${count > 1 ? "s" : ""}`);
  return new Intl.ListFormat("en-GB").format(phrases);
}

function save() {
  const keys = work.keys().filter((key) => work.get(key) !== undefined);
  if (!keys.length) return status.replaceChildren("There is nothing to save yet.");
  const everything = Object.fromEntries(keys.sort().map((key) => [key, work.get(key)]));
  saveFile(`logitlab-work-${new Date().toISOString().slice(0, 10)}.json`, fileText(everything));
  status.replaceChildren(`Saved ${counted(keys)}.`);
}

/** @param {[string, unknown][]} entries */
function take(entries) {
  const refused = entries.filter(([key, value]) => !work.set(key, value));
  const keys = entries.map(([key]) => key);
  keys.forEach(work.announce);
  status.replaceChildren(keys.length ? `Loaded ${counted(keys)}.` : "The file adds nothing.");
  if (refused.length) status.append(" But this browser will not keep it all, so hold on to the file.");
}

/**
 * Adds what is new. What differs from the work here replaces it only when the reader says so.
 * @param {File} file
 */
async function load(file) {
  let entries;
  try {
    entries = await entriesOf(file);
  } catch (error) {
    return status.replaceChildren(`${/** @type {Error} */ (error).message} Your work is unchanged.`);
  }
  take(entries.filter(([key]) => work.get(key) === undefined));
  const rivals = entries.filter(([key, value]) => JSON.stringify(work.get(key)) !== JSON.stringify(value));
  if (!rivals.length) return;
  const replace = element("button", "", "Use the file's instead");
  replace.onclick = () => take(rivals);
  const differing = counted(rivals.map(([key]) => key));
  status.append(` It has another version of ${differing}; what was here has been kept. `, replace);
}

find(panel, "[name=save]").onclick = save;
find(panel, "[name=load]").onclick = () => chooseFile(".json", load);
for (const button of panel.querySelectorAll("button")) button.disabled = false;
