// The editors in which a reader writes a derivation: in an exercise, or on the page for their own.
import { enlivenExercise } from "./exercise.js";
import { enlivenHomework } from "./homework.js";

for (const box of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".working"))) {
  const exercise = /** @type {HTMLElement | null} */ (box.closest(".exercise"));
  if (exercise) enlivenExercise(exercise);
  else enlivenHomework(box);
}
