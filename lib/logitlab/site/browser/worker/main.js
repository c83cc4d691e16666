// The worker: starts Pyodide, then answers the page's calls in order.
import { downloadNow, getParts, kept, megabytes } from "./parts.js";

/** @import { Reply, Request } from "../page/python.js" */

const AT_START = ["loader", "runtime", "wasm", "lock", "stdlib", "numpy", "logitlab"];
/** @type {Record<string, string>} */
const ON_DEMAND = { sympy: "SymPy", mpmath: "mpmath" };
const MEMORY_BYTES = 2 ** 30;
const CRASHED = "Python crashed, and has forgotten what was run. Your code is as you left it.";

/** @param {Reply} reply */
const post = (reply) => postMessage(reply);

/**
 * @param {string} text
 * @param {number | null} fraction
 */
const report = (text, fraction = null) => post({ progress: { text, fraction } });

/** Past the limit Python gets a MemoryError. Without one, a phone would close the whole tab. */
function limitMemory() {
  const PAGE_BYTES = 2 ** 16;
  const grow = WebAssembly.Memory.prototype.grow;
  WebAssembly.Memory.prototype.grow = function (pages) {
    if (this.buffer.byteLength + pages * PAGE_BYTES > MEMORY_BYTES) throw new RangeError("Out of memory");
    return grow.call(this, pages);
  };
}

/**
 * @param {ArrayBuffer} content
 * @param {string} [type]
 */
const addressOf = (content, type) => URL.createObjectURL(new Blob([content], { type }));

/** @param {Record<string, ArrayBuffer>} parts */
async function startPyodide(parts) {
  /** @type {typeof import("pyodide")} */
  const { loadPyodide } = await import(addressOf(parts.loader, "text/javascript"));
  const runtime = await import(addressOf(parts.runtime, "text/javascript"));
  // Pyodide has no option for being handed its binary, so its two fetches are answered here.
  const realFetch = globalThis.fetch;
  globalThis.fetch = async (address) =>
    String(address).endsWith(".wasm")
      ? new Response(parts.wasm, { headers: { "Content-Type": "application/wasm" } })
      : new Response(parts.stdlib);
  try {
    return await loadPyodide({
      indexURL: new URL(".", location.href).href,
      createPyodideModule: runtime.default,
      lockFileContents: new TextDecoder().decode(parts.lock),
    });
  } finally {
    globalThis.fetch = realFetch;
  }
}

/** A function that gives an on-demand part at once: the browser's copy, or else a download. */
async function onDemand() {
  const copies = new Map();
  for (const name of Object.keys(ON_DEMAND)) copies.set(name, await (await kept(name))?.arrayBuffer());
  return (/** @type {string} */ name) => {
    if (copies.get(name)) return copies.get(name);
    report(`Downloading ${ON_DEMAND[name]} (${megabytes([name])})`);
    const content = downloadNow(name);
    post({ progress: null });
    return content;
  };
}

async function start() {
  const text = `Downloading Python, once (${megabytes(AT_START)})`;
  const parts = await getParts(AT_START, (fraction) => report(text, fraction));
  report("Starting Python");
  limitMemory();
  const pyodide = await startPyodide(parts);
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  for (const name of ["numpy", "logitlab"]) pyodide.unpackArchive(parts[name], "zip", { extractDir });
  const bridge = pyodide.pyimport("logitlab.page.bridge");
  bridge.import_on_demand(Object.keys(ON_DEMAND), await onDemand());
  post({ progress: null });
  return bridge.call;
}

const started = start();
started.catch((error) => {
  post({ failed: `Python could not be loaded (${error.message}). Check the connection, and try again.` });
});

self.onmessage = (/** @type {MessageEvent<Request>} */ { data: { id, name, args, streams } }) => {
  const emit = streams ? (/** @type {unknown} */ event) => post({ id, event }) : undefined;
  started.then(
    (call) => {
      try {
        post({ id, ...(name === null ? { value: undefined } : call(name, args, emit)) });
      } catch {
        post({ failed: CRASHED }); // the bridge catches whatever Python itself can survive
      }
    },
    () => {}, // reported above
  );
};
