// What every page has: the reader's work, Python on request, and a way to load the other bundles.
import { offerNotebooks } from "./notebooks.js";
import { Python } from "./python.js";
import { work } from "./work.js";

const HERE = new URL(/** @type {HTMLScriptElement} */ (document.currentScript).src);

/** @type {Map<string, Promise<void>>} */
const loading = new Map();

/**
 * @param {string} file one beside this script, which shares its version: they are built together
 */
const beside = (file) => new URL(file + HERE.search, HERE);

/**
 * Runs a bundle, once. A script element does it, since a page on a disk may not fetch.
 * @param {string} name
 * @returns {Promise<void>}
 */
function load(name) {
  const loaded =
    loading.get(name) ??
    new Promise((resolve, reject) => {
      const script = Object.assign(document.createElement("script"), { src: beside(`${name}.js`) });
      script.onload = () => resolve();
      script.onerror = () => {
        loading.delete(name);
        reject(new Error("Part of the page could not be loaded. Check the connection."));
      };
      document.head.append(script);
    });
  loading.set(name, loaded);
  return loaded;
}

const newPython = () => new Python(beside("worker.js"));

const saveNotebook = offerNotebooks(new URL("../../downloads/", HERE));

export const shared = { work, load, newPython, python: newPython(), saveNotebook };

// The editor of derivations is fetched when one comes near.
const nearby = new IntersectionObserver((seen) => seen.some((one) => one.isIntersecting) && load("working"), {
  rootMargin: "1500px",
});
for (const box of document.querySelectorAll(".working")) nearby.observe(box);

window.logitlab = Object.assign(window.logitlab ?? {}, shared);
