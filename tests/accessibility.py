"""Axe's serious findings on a page, without the minutes that it takes over a whole chapter."""

from axe_playwright_python.sync_playwright import Axe

# Formulas hold tens of thousands of elements. Each piece becomes one letter in a box of the same
# size and colour.
THIN_OUT = """() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const pieces = all(".katex-base").map((piece) => [piece, getComputedStyle(piece).width]);
  for (const [piece, width] of pieces) [piece.textContent, piece.style.width] = ["x", width];
  for (const inside of all(".katex-mathml")) inside.replaceChildren();
}"""

# Contrast is most of the work. Texts of one tag and class, in the same type and colour and on the
# same backgrounds, have the same contrast, so a few of each kind are measured.
SAMPLE_CONTRAST = """(few) => {
  const behind = new Map([[null, ""]]), seen = new Map();
  for (const element of document.querySelectorAll("*")) {
    const s = getComputedStyle(element), under = behind.get(element.parentElement);
    const paint = [s.backgroundColor, s.backgroundImage, s.opacity, s.position].join();
    const clear = paint === "rgba(0, 0, 0, 0),none,1,static";
    behind.set(element, clear ? under : under + paint);
    const hasText = [...element.childNodes].some((n) => n.nodeType === 3 && /\\w/.test(n.data));
    const kind = [element.tagName, element.className, s.color, s.font, behind.get(element)].join();
    const counts = hasText && element.checkVisibility({ visibilityProperty: true });
    if (counts) seen.set(kind, (seen.get(kind) ?? 0) + 1);
    element.toggleAttribute("data-contrast", counts && seen.get(kind) <= few);
  }
  const selector = "[data-contrast], input, select, textarea";
  axe.configure({ rules: [{ id: "color-contrast", selector }] });
}"""

# Half of the elements that are left are the coloured words of code, and axe places every one.
UNWRAP_UNSAMPLED_CODE = """() => document.querySelectorAll("pre").forEach((pre) => {
  for (const word of pre.querySelectorAll("span[class]")) {
    if (word.attributes.length === 1 && !word.children.length) word.replaceWith(word.textContent);
  }
  pre.normalize();
})"""

SERIOUS = """async () => (await axe.run({ resultTypes: ["violations"], preload: false })).violations
  .filter((fault) => ["serious", "critical"].includes(fault.impact))
  .map((fault) => [fault.id, fault.nodes.slice(0, 3).map((node) => node.html.slice(0, 150))])"""


def serious_faults(page):
    """Each broken rule, with some elements that break it. Formulas and pictures are lost."""
    page.evaluate(THIN_OUT)
    page.evaluate(
        "document.querySelectorAll('.figure-panels svg').forEach((p) => p.innerHTML = '')"
    )
    page.evaluate(Axe().axe_script)
    page.evaluate(SAMPLE_CONTRAST, 2)
    page.evaluate(UNWRAP_UNSAMPLED_CODE)
    return page.evaluate(SERIOUS)
