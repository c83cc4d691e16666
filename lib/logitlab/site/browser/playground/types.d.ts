// What Python sends: the dataclasses of the same names in logitlab/playground.

export type Numbers = ArrayLike<number> & Iterable<number>;
export type Settings = Record<string, string>;

export interface Axis {
  name: string;
  low: number;
  high: number;
}

export interface Scene {
  kind: "regions" | "heights" | "probabilities" | "curve";
  axes: [Axis, Axis];
  target: Axis;
  classes: string[];
  x: Numbers;
  y: Numbers;
  t: Numbers;
  held: Numbers;
  rows: number;
  offered: string[];
  unseen: number;
  standardised: boolean;
}

export interface Layer {
  names: string[];
  count: number;
  tiles: Numbers[];
  weights: number[][];
  biases: number[];
}

export interface Drawing {
  classes: number[];
  surfaces: Numbers[];
  predicted: Numbers;
  layers: Layer[];
}

export interface Score {
  rows: number;
  loss: number;
  plainly: number;
}

export interface Scores {
  training: Score;
  held_out?: Score;
  baseline: Score;
  confusion: number[][];
}

export interface History {
  epochs: Numbers;
  training: Numbers;
  held_out: Numbers;
}

export interface Frame {
  remarks: { title: string; text: string }[];
  scene?: Scene;
  drawing?: Drawing;
  scores?: Scores;
  history?: History;
  formulas: string[];
  epoch: number;
  trainable: boolean;
}

export interface Report {
  columns: { name: string; fate: string }[];
  target: string;
  notes: string[];
  refusal: string;
  cures: Cure[];
}

export interface Cure {
  label: string;
  controls: Record<string, string>;
  uses: [column: string, use: string][];
}

// What the page is built with: see site/playground.py.

export interface Rule {
  usual: string;
  pattern: string;
  greatest: number | null;
  expected: string;
}

export interface Setup {
  rules: Record<string, Rule>;
  letters: string;
  reach: number;
  mostPoints: number;
  mostBytes: number;
  shapes: string[];
  square: Scene;
}

/** A feature, a hidden unit or an output, over the coarser grid. */
export interface Unit {
  name: string;
  values: Numbers;
}

/** A row in the picture. Its target `t` is a class's number, or a quantity. */
export interface Point {
  x: number;
  y: number;
  t: number;
  held: boolean;
  wrong?: boolean;
}
