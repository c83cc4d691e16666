// Makes the page's cells and code exercises runnable.
import { Cell } from "./cell.js";
import { CodeExercise } from "./exercise.js";
import "./cells.css";

/** @param {string} selector */
const all = (selector) => /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(selector));

for (const box of all(".runnable")) new Cell(box);
for (const box of all(".exercise:has(.cell-tools)")) new CodeExercise(box);
