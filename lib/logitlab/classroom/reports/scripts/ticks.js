/* exported Ticks */

/** One person's judgement of one answer, as ticks.py reads it.
 * @typedef {object} Tick
 * @property {string} ref
 * @property {number} time
 * @property {number | null} mark
 * @property {string} comment
 * @property {number[]} points of the rubric
 * @property {number | null} seen the mark that stood when the page was written
 */

/** What marking writes into the page.
 * @typedef {object} PageState
 * @property {number} format
 * @property {string} handout
 * @property {string} worksheet
 * @property {string} marker
 * @property {Record<string, Tick>} standing
 */

/** A marker's ticks. Each goes to disk as it is made: localStorage would wait some seconds. */
class Ticks {
  /** @param {PageState} state */
  constructor(state) {
    this.state = state;
    /** @type {Map<string, Tick>} */
    this.own = new Map();
    /** @type {IDBDatabase | undefined} */
    this.database = undefined;
  }

  /** Open the browser's store and read what it holds. Rejects if the browser keeps nothing. */
  async open() {
    const request = indexedDB.open(`logitlab ${this.state.handout} ${this.state.marker}`);
    request.onupgradeneeded = () => request.result.createObjectStore("ticks", { keyPath: "ref" });
    this.database = await Ticks.result(request);
    await this.refresh();
  }

  /** Take in the ticks that were made in another tab. */
  async refresh() {
    if (!this.database) return;
    const all = this.database.transaction("ticks").objectStore("ticks").getAll();
    for (const tick of await Ticks.result(all)) {
      if (tick.time > (this.own.get(tick.ref)?.time ?? 0)) this.own.set(tick.ref, tick);
    }
  }

  /** Once marking has taken a tick in, the page's own record of it is the truer.
   * @param {string} ref */
  get(ref) {
    const [own, standing] = [this.own.get(ref), this.state.standing[ref]];
    return own && own.time > standing.time ? own : standing;
  }

  /** Resolves when the change is on disk.
   * @param {string} ref
   * @param {Partial<Tick>} change
   * @returns {Promise<unknown>} */
  set(ref, change) {
    const before = this.get(ref);
    const tick = { ...before, ...change, time: Math.max(Date.now(), before.time + 1) };
    this.own.set(ref, tick);
    return new Promise((resolve, reject) => {
      if (!this.database) throw new Error("The browser keeps nothing.");
      const transaction = this.database.transaction("ticks", "readwrite", { durability: "strict" });
      transaction.objectStore("ticks").put(tick);
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
  }

  /** The ticks that marking had not taken in when it wrote this page. */
  get fresh() {
    const { standing } = this.state;
    return [...this.own.values()].filter(({ ref, time }) => time > (standing[ref]?.time ?? Infinity));
  }

  /** Save every tick as the file that `logitlab mark --ticks` reads. Returns its name. */
  async download() {
    await this.refresh();
    const { format, handout, marker, worksheet } = this.state;
    const file = { logitlab_ticks: format, handout, marker, ticks: [...this.own.values()] };
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([JSON.stringify(file)], { type: "application/json" }));
    link.download = `${worksheet}-ticks-${marker}.json`;
    link.click();
    return link.download;
  }

  /** @template T
   * @param {IDBRequest<T>} request
   * @returns {Promise<T>} */
  static result(request) {
    return new Promise((resolve, reject) => {
      request.onsuccess = () => resolve(request.result);
      request.onerror = () => reject(request.error);
    });
  }
}
