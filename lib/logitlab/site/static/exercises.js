// Exercises: their forms, their verdicts, and the reader's ticks.
// The marker of typed answers is in exercises/, and is loaded when the reader first types.
(() => {
  const STATIC = new URL(".", document.currentScript.src);
  const MARKER = [
    "bundles/typed.js",
    "vendor/decimal.js/decimal.js",
    ...["typesetting", "evaluation", "marking"].map((n) => `exercises/${n}.js`),
  ];
  const HEADINGS = { right: "Right.", wrong: "Not right.", unreadable: "Could not read that." };
  const NOT_ANSWERED = { status: "unreadable", blank: true, message: ["Not answered yet."] };
  const logitlab = (window.logitlab ??= {});
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const element = (tag, className, ...children) => {
    const made = Object.assign(document.createElement(tag), { className });
    made.append(...children);
    return made;
  };

  // Ticks

  const isSolved = (name) => logitlab.work.get(`solved:${name}`) === true;

  function setSolved(name, solved) {
    logitlab.work.set(`solved:${name}`, solved);
    showTicks();
  }

  function showTicks() {
    for (const item of all("[data-exercise]")) {
      const solved = isSolved(item.dataset.exercise);
      item.classList.toggle("solved", solved);
      for (const tick of all(".exercise-tick, .exercise-clear", item)) tick.hidden = !solved;
      for (const box of all(".exercise-done input", item)) box.checked = solved;
    }
    const listed = all(".exercise-list li");
    const count = listed.filter((item) => item.classList.contains("solved")).length;
    for (const progress of all(".exercise-progress span")) {
      progress.textContent = `You have solved ${count} of ${listed.length}.`;
    }
  }

  // Verdicts. A message is a list of text, {tex} and {code}, and never passes through innerHTML.

  function written(piece) {
    if (typeof piece === "string") return piece;
    return "tex" in piece ? element("span", "math", `\\(${piece.tex}\\)`) : element("code", "", piece.code);
  }

  function announce(form, { status, blank, message = [], report, feedback }) {
    const heading = blank ? [] : [element("strong", "", HEADINGS[status]), " "];
    const body = element("div", "", ...(message.length ? [element("p", "", ...message.map(written))] : []));
    const template = all("template", form).find((one) => one.dataset.feedback === String(feedback));
    if (template) body.append(template.content.cloneNode(true));
    if (report) body.append(element("pre", "exercise-report", report));
    if (body.firstElementChild.tagName !== "P") body.prepend(element("p", ""));
    body.firstElementChild.prepend(...heading);
    logitlab.typeset(body);
    const region = form.querySelector(".exercise-verdict");
    region.dataset.status = blank ? "blank" : status;
    region.replaceChildren(body);
    form.querySelector(".exercise-preview").replaceChildren();
    region.dispatchEvent(new Event("toggle")); // as for a fold: a long formula may now need to scroll
    if (status === "right") setSolved(form.closest(".exercise").dataset.exercise, true);
  }

  function withdraw(form) {
    const region = form.querySelector(".exercise-verdict");
    region.replaceChildren();
    delete region.dataset.status;
  }

  let loading = null;

  function loadMarker() {
    const load = (path) =>
      new Promise((onload, onerror) => {
        const script = document.createElement("script");
        document.head.append(Object.assign(script, { src: new URL(path, STATIC), async: false, onload, onerror }));
      });
    loading ??= Promise.all(MARKER.map(load)).then(
      () => logitlab.typed,
      () => (loading = null),
    );
    return loading;
  }

  async function markTyped(input, marking) {
    if (/^[\s.…]*$/.test(input.value)) return NOT_ANSWERED;
    const typed = await loadMarker();
    if (typed) return typed.mark(input.value, marking);
    return { blank: true, message: ["The marker could not be loaded. Press Check to try again."] };
  }

  function markChoice(form, marking) {
    const key = form.querySelector(":checked")?.value;
    return key ? { status: key === marking.right ? "right" : "wrong", feedback: key } : NOT_ANSWERED;
  }

  async function preview(form, input, marking) {
    const message = (await loadMarker())?.preview(input.value, marking) ?? [];
    if (form.querySelector(".exercise-verdict").dataset.status) return;
    const shown = form.querySelector(".exercise-preview");
    shown.replaceChildren(...message.map(written));
    logitlab.typeset(shown);
  }

  function enliven(exercise) {
    const form = exercise.querySelector("form");
    const input = form.querySelector("[type=text]");
    const marking = JSON.parse(form.querySelector("script").textContent);
    const key = `answer:${exercise.dataset.exercise}`;
    const given = () => (input ?? form.querySelector(":checked"))?.value || undefined;
    function restore() {
      const kept = logitlab.work.get(key);
      if (kept === given()) return;
      if (input) input.value = typeof kept === "string" ? kept : "";
      for (const option of all("[type=radio]", form)) option.checked = option.value === kept;
      withdraw(form);
    }
    restore();
    logitlab.work.watch((changed) => changed === key && restore());
    form.addEventListener("input", () => {
      logitlab.work.set(key, given());
      withdraw(form);
      if (input) preview(form, input, marking);
    });
    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      announce(form, input ? await markTyped(input, marking) : markChoice(form, marking));
    });
    form.addEventListener("reset", () => logitlab.work.remove(key));
    offerClear(exercise, "Clear", "your answer to");
  }

  function offerClear(exercise, word, what) {
    const form = exercise.querySelector("form");
    const clear = Object.assign(element("button", "exercise-clear", word), { type: "button" });
    clear.setAttribute("aria-label", `${word} ${what} ${exercise.querySelector("a").textContent}`);
    clear.addEventListener("click", () => {
      form.reset();
      withdraw(form);
      setSolved(exercise.dataset.exercise, false);
      exercise.querySelector("a").focus(); // the button itself has gone
    });
    exercise.querySelector(".exercise-heading").append(clear);
  }

  logitlab.verdicts = { announce, withdraw };
  all(".self-check").forEach(enliven);
  for (const exercise of all(".exercise[data-kind=code]")) offerClear(exercise, "Clear tick", "for");
  for (const box of all(".exercise-done input")) {
    box.addEventListener("change", () => setSolved(box.closest(".exercise").dataset.exercise, box.checked));
  }
  for (const button of all(".exercise-progress button")) {
    button.addEventListener("click", () => {
      const solved = all(".exercise-list .solved");
      if (!solved.length || !confirm(`Clear all your ticks (${solved.length})?`)) return;
      for (const item of solved) setSolved(item.dataset.exercise, false);
    });
  }
  for (const control of all(":is(.exercise, .exercise-progress) :disabled")) control.disabled = false;
  logitlab.work.watch(showTicks);
  window.addEventListener("pageshow", showTicks);
  showTicks();
})();
