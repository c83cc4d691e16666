// What the page's scripts share. `typeset` is from static/maths.js.
declare var logitlab: typeof import("./page/main.js").shared & {
  typeset(root: Element): void;
};

declare module "*.css";
