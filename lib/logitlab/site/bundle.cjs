// Bundles each browser/NAME/main.js into NAME.js. Prints the files that went into them.
const { existsSync, readdirSync } = require("node:fs");
const { join, resolve } = require("node:path");
const { buildSync } = require("esbuild");

const [sources, outdir, pythonParts] = process.argv.slice(2);
const entries = readdirSync(sources).map((name) => ({ in: join(sources, name, "main.js"), out: name }));

const { metafile } = buildSync({
  entryPoints: entries.filter((entry) => existsSync(entry.in)),
  outdir,
  bundle: true,
  minify: true,
  format: "iife", // a page opened from a disk may not load a module
  target: "es2022",
  nodePaths: [process.env.NODE_PATH ?? ""],
  define: { PYTHON_PARTS: pythonParts },
  legalComments: "none", // the site has every licence in one file
  metafile: true,
  logLevel: "error",
});
console.log(JSON.stringify(Object.keys(metafile.inputs).map((file) => resolve(file))));
