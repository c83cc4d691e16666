// The reader's work, kept in the browser. Each value has a storage key of its own, so that two
// open tabs cannot undo each other.

const PREFIX = "logitlab-";
const TICK = "solved:"; // stored as the bare word "yes", as in every release

/** @type {Map<string, string | null>} this visit's changes, where the browser refuses them */
const unsaved = new Map();
/** @type {Set<(key: string) => void>} */
const watchers = new Set();

/** @param {string} key */
function read(key) {
  if (unsaved.has(key)) return unsaved.get(key) ?? null;
  try {
    return localStorage.getItem(PREFIX + key);
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {string | null} text
 */
function write(key, text) {
  try {
    if (text === null) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, text);
    unsaved.delete(key);
  } catch {
    unsaved.set(key, text);
  }
  return !unsaved.has(key);
}

function storedKeys() {
  try {
    const ours = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return ours.map((key) => key.slice(PREFIX.length));
  } catch {
    return [];
  }
}

export const work = {
  /**
   * @param {string} key such as "answer:odds-of-rain"
   * @returns {any} undefined if nothing is kept
   */
  get(key) {
    const text = read(key);
    if (text === null) return undefined;
    if (key.startsWith(TICK)) return true;
    try {
      return JSON.parse(text);
    } catch {
      return undefined;
    }
  },

  /**
   * @param {string} key
   * @param {unknown} value anything that JSON can hold; `true` for a tick
   * @returns {boolean} false if the browser refused, so that it lasts only while the page is open
   */
  set(key, value) {
    if (key.startsWith(TICK)) return write(key, value ? "yes" : null);
    return write(key, JSON.stringify(value) ?? null);
  },

  /** @param {string} key */
  remove(key) {
    write(key, null);
  },

  keys() {
    return [...new Set([...storedKeys(), ...unsaved.keys()])].filter((key) => read(key) !== null);
  },

  /** @param {(key: string) => void} watcher told of each key that another tab or a file changes */
  watch(watcher) {
    watchers.add(watcher);
  },

  /** @param {string} key one that was changed from outside its own widget */
  announce(key) {
    for (const watcher of watchers) watcher(key);
  },
};

// A page that comes back by the Back button has slept through what was done meanwhile.
window.addEventListener("pageshow", ({ persisted }) => persisted && work.keys().forEach(work.announce));
window.addEventListener("storage", ({ key }) => {
  if (key?.startsWith(PREFIX)) work.announce(key.slice(PREFIX.length));
});
