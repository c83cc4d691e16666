// Does the main things in Firefox, over WebDriver BiDi, and prints what the page showed.
import puppeteer from "puppeteer-core";

const [executablePath, address] = process.argv.slice(2);
const browser = await puppeteer.launch({ browser: "firefox", executablePath, timeout: 300_000 });
const page = await browser.newPage();
page.setDefaultTimeout(300_000);
const seen = { errors: [] };
page.on("pageerror", (error) => seen.errors.push(String(error)));

const text = (selector) => page.$eval(selector, (element) => element.textContent);

async function type(box, code) {
  await page.click(`${box} [name=edit]`);
  await page.waitForSelector(`${box} .cm-content:focus`);
  await page.keyboard.type(code);
}

async function run(box) {
  await page.click(`${box} [name=run]`);
  await page.waitForSelector(`${box} .cell-tools:not([data-running])`);
}

try {
  const [cell, exercise] = [".runnable:has(.cell_output)", "#exercise-odds"];
  await page.setViewport({ width: 1280, height: 3000 });
  await page.goto(address);
  await type(cell, "\nwhile z.size: pass");
  await page.click(`${cell} [name=run]`);
  await page.waitForSelector(`${cell} .cell-text`);
  await page.click(`${cell} [name=stop]`);
  await page.waitForSelector(`${cell} .cell-tools:not([data-running])`);
  seen.stopped = [await text(`${cell} .cell-result`), await text(`${cell} .cell-status`)];

  await type(exercise, "import sympy; return float(sympy.exp(z))");
  await run(exercise);
  seen.verdict = await text(`${exercise} .exercise-verdict`);

  await page.reload();
  await page.waitForSelector(`${exercise}.solved .cm-content`);
  seen.kept = await text(`${cell} .cm-content`);
} finally {
  await browser.close();
}
console.log(JSON.stringify(seen));
