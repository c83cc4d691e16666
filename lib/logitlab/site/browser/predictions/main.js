// A live figure that settles a prediction is blurred until the reader answers it, or asks to see.

/** @param {Element} prediction */
function figureAfter(prediction) {
  let next = prediction.closest(".cell")?.nextElementSibling;
  if (next?.matches("p")) next = next.nextElementSibling; // a sentence may say what to drag
  return next?.querySelector(".live-figure");
}

for (const prediction of document.querySelectorAll(".exercise[data-difficulty=predict]")) {
  const figure = figureAfter(prediction);
  if (!figure || prediction.classList.contains("solved")) continue;
  const unveil = () => figure.classList.remove("veiled");
  figure.classList.add("veiled");
  prediction.addEventListener("submit", unveil);
  prediction.querySelector(".exercise-solution")?.addEventListener("toggle", unveil);
  for (const touch of ["pointerdown", "focusin", "input"]) figure.addEventListener(touch, unveil);
}
