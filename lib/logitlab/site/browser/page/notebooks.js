// A link to a notebook downloads it, from a disk too, and tells it where the site's wheel is.
import { saveFile } from "./files.js";

const THIS_MACHINE = ["", "localhost", "127.0.0.1", "[::1]"];

/** @param {URL} downloads the site's folder of them */
export function offerNotebooks(downloads) {
  document.addEventListener("click", (event) => {
    const link = /** @type {Element} */ (event.target).closest?.("a");
    const name = link?.getAttribute("href")?.match(/^[./]*_sources\/(?:.*\/)?([^/]+)\.ipynb$/)?.[1];
    if (!link || !name) return;
    event.preventDefault();
    const src = new URL(`scripts/${name}.js?${Date.now()}`, downloads);
    const onerror = () => location.assign(link.href);
    document.head.append(Object.assign(document.createElement("script"), { src, onerror }));
  });

  /**
   * @param {string} name
   * @param {string} text
   */
  return function saveNotebook(name, text) {
    // Colab can install from a published site, but not from the reader's own machine.
    const from = THIS_MACHINE.includes(downloads.hostname) ? "" : downloads.href.replaceAll("'", "%27");
    saveFile(name, text.replace("%pip install logitlab-", () => `%pip install ${from}logitlab-`));
  };
}
