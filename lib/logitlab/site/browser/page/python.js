// Python in a worker, as the page's scripts see it.

/** @typedef {{text: string, fraction: number | null}} Progress */
/** @typedef {{type: string, message: string, traceback: string}} Raised */
/** @typedef {{id: number, name: string | null, args: unknown[], streams: boolean}} Request */
/**
 * @typedef {{progress: Progress | null} | {id: number, event: unknown} | {id: number, value: unknown}
 *   | {id: number, error: Raised} | {failed: string}} Reply
 */
/**
 * @typedef {object} Waiting
 * @property {(value: any) => void} resolve
 * @property {(error: Error) => void} reject
 * @property {(event: any) => void} [listener]
 */

const FROM_A_DISK =
  "A browser does not start Python on a page opened from a disk. In a terminal, go to the site's " +
  "folder (it holds index.html), run “python3 -m http.server”, and open http://localhost:8000. " +
  "In a clone of the course, “make serve” does the same.";
const NOT_STARTED = "Python could not be started. Check the connection, and try again.";

/**
 * @param {"PythonError" | "Stopped" | "Unavailable"} name
 * @param {string} message
 */
const failure = (name, message) => Object.assign(new Error(message), { name });

export class Python {
  /** @type {Worker | null} */
  #worker = null;
  /** @type {Map<number, Waiting>} */
  #waiting = new Map();
  /** @type {Set<(progress: Progress | null) => void>} */
  #watchers = new Set();
  #calls = 0;
  #script;

  /** @param {URL} script the worker's */
  constructor(script) {
    this.#script = script;
  }

  /**
   * Calls a function of the package, after all earlier calls. Python is loaded if need be.
   * @param {string} name such as "logitlab.activations.sigmoid"
   * @param {...unknown} args JSON-like values and typed arrays
   * @returns {Promise<any>}
   */
  call(name, ...args) {
    return this.#request(name, args);
  }

  /**
   * As `call`, but the function gets one more argument, first: a function that posts to `listener`.
   * @param {string} name
   * @param {(event: any) => void} listener
   * @param {...unknown} args
   * @returns {Promise<any>}
   */
  stream(name, listener, ...args) {
    return this.#request(name, args, listener);
  }

  /** @returns {Promise<void>} settled when Python has loaded */
  start() {
    return this.#request(null, []);
  }

  /** Ends the worker and all that it remembers. The next call starts another. */
  stop() {
    this.#end(failure("Stopped", "Stopped."));
  }

  /**
   * @param {(progress: Progress | null) => void} watcher told what is loading, and null at the end
   * @returns {() => void} a function that ends the watch
   */
  watch(watcher) {
    this.#watchers.add(watcher);
    return () => this.#watchers.delete(watcher);
  }

  /**
   * @param {string | null} name
   * @param {unknown[]} args
   * @param {(event: any) => void} [listener]
   */
  #request(name, args, listener) {
    return new Promise((resolve, reject) => {
      if (location.protocol === "file:") throw failure("Unavailable", FROM_A_DISK);
      this.#worker ??= this.#newWorker();
      const id = this.#calls++;
      this.#worker.postMessage({ id, name, args, streams: Boolean(listener) });
      this.#waiting.set(id, { resolve, reject, listener });
    });
  }

  #newWorker() {
    const worker = new Worker(this.#script, { type: "module" });
    worker.onmessage = ({ data }) => worker === this.#worker && this.#receive(data);
    worker.onerror = () => worker === this.#worker && this.#end(failure("Unavailable", NOT_STARTED));
    this.#tell({ text: "Loading Python", fraction: 0 });
    return worker;
  }

  /** @param {Reply} reply */
  #receive(reply) {
    if ("progress" in reply) return this.#tell(reply.progress);
    if ("failed" in reply) return this.#end(failure("Unavailable", reply.failed));
    const waiting = this.#waiting.get(reply.id);
    if ("event" in reply) return waiting?.listener?.(reply.event);
    this.#waiting.delete(reply.id);
    if ("value" in reply) waiting?.resolve(reply.value);
    else waiting?.reject(Object.assign(failure("PythonError", ""), reply.error));
  }

  /** @param {Progress | null} progress */
  #tell(progress) {
    for (const watcher of this.#watchers) watcher(progress);
  }

  /** @param {Error} reason */
  #end(reason) {
    this.#worker?.terminate();
    this.#worker = null;
    for (const { reject } of this.#waiting.values()) reject(reason);
    this.#waiting.clear();
    this.#tell(null);
  }
}
