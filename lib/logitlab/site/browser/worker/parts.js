// The files that make up Python: downloaded once, then kept by the browser for every page.

/** @typedef {Record<string, {file: string, bytes: number}>} Parts */

const FOLDER = new URL("../python/", location.href);
const CACHE = `logitlab ${FOLDER.pathname}`;
const MEGABYTE = 1e6;

/** @type {Parts} written in by the build; a file's name changes with its content */
// @ts-expect-error -- only the build defines it
const PARTS = PYTHON_PARTS;

/** @param {string} name */
const address = (name) => new URL(PARTS[name].file, FOLDER).href;

/** @param {string[]} names */
const size = (names) => names.reduce((sum, name) => sum + PARTS[name].bytes, 0);

/** @param {string[]} names */
export const megabytes = (names) => `${(size(names) / MEGABYTE).toFixed(1)} MB`;

/** The browser's store for these files, rid of earlier versions; null where it offers none. */
async function openCache() {
  try {
    const cache = await caches.open(CACHE);
    const current = Object.keys(PARTS).map(address);
    for (const request of await cache.keys()) {
      if (!current.includes(request.url)) await cache.delete(request);
    }
    return cache;
  } catch {
    return null; // a private window, or a site without https: the ordinary cache still serves
  }
}

const cache = openCache();

/**
 * @param {string} name
 * @param {BodyInit} content
 */
async function keep(name, content) {
  // A full disk only means another download.
  await (await cache)?.put(address(name), new Response(content)).catch(() => {});
}

/** @param {string} name */
export const kept = async (name) => (await cache)?.match(address(name));

/**
 * @param {string} name
 * @param {(bytes: number) => void} count told of each piece that arrives
 */
async function download(name, count) {
  const response = await fetch(address(name), { cache: "force-cache" });
  if (!response.ok || !response.body) throw new Error(`${response.status} for ${response.url}`);
  const counter = new TransformStream({
    transform(piece, output) {
      count(piece.length);
      output.enqueue(piece);
    },
  });
  const content = await new Response(response.body.pipeThrough(counter)).blob();
  // A wireless network's login page, say, must not be kept in the file's place.
  if (content.size !== PARTS[name].bytes) throw new Error(`the wrong file at ${response.url}`);
  await keep(name, content);
  return content;
}

/**
 * Gets parts side by side, unpacked.
 * @param {string[]} names
 * @param {(fraction: number) => void} report told how much has come, while any is downloading
 * @returns {Promise<Record<string, ArrayBuffer>>}
 */
export async function getParts(names, report) {
  let arrived = 0;
  /** @param {string} name */
  async function get(name) {
    const stored = await (await kept(name))?.blob();
    arrived += stored?.size ?? 0;
    const content = stored ?? (await download(name, (bytes) => report((arrived += bytes) / size(names))));
    return new Response(content.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  }
  return Object.fromEntries(await Promise.all(names.map(async (name) => [name, await get(name)])));
}

/**
 * Downloads a part, still gzipped, without leaving the call: an `import` cannot be suspended.
 * @param {string} name
 * @returns {ArrayBuffer | undefined} nothing if it failed
 */
export function downloadNow(name) {
  const request = new XMLHttpRequest();
  request.open("GET", address(name), false);
  request.responseType = "arraybuffer";
  try {
    request.send();
  } catch {
    return undefined;
  }
  if (request.response?.byteLength !== PARTS[name].bytes) return undefined;
  keep(name, request.response);
  return request.response;
}
