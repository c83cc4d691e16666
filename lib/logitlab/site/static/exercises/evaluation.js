// Evaluates an expression at a point, with as many digits as that point needs; the twin of
// logitlab/exercises/typed/evaluation.py, which explains the span.
(() => {
  const typed = logitlab.typed;
  const { limits, functions } = typed.notation;
  const XY = { x: ["variable", "x", 0], y: ["variable", "y", 0] };
  const definitions = Object.fromEntries(
    Object.entries(functions)
      .filter(([, entry]) => entry.is)
      .map(([name, entry]) => [name, typed.read(entry.is, XY)[0]]),
  );
  // A sine takes twice its precision in digits of π, of which decimal.js holds 1025.
  const MOST_SINE_DIGITS = 480;

  class NoValue extends Error {}
  class TooLarge extends Error {}

  class Evaluator {
    constructor(tree, allowance) {
      Object.assign(this, { tree, allowance });
    }

    at(point, digits = limits.digits) {
      const Real = Decimal.clone({ precision: digits });
      Object.assign(this, { Real, digits, span: 0, done: new Map(), cost: (digits / limits.digits) ** 2 });
      this.noise = new Real(`1e${limits.guard_digits - digits}`);
      const names = Object.fromEntries(Object.entries(point).map(([name, x]) => [name, new Real(x)]));
      try {
        return { number: this.value(this.tree, names), span: this.span };
      } catch (error) {
        if (error instanceof NoValue) return { number: null, span: this.span };
        if (error instanceof TooLarge) return { number: null, span: Infinity };
        throw error;
      }
    }

    value(tree, names) {
      this.spend(0.015 + 0.005 * this.cost);
      let number;
      if (typed.isLeaf(tree)) {
        number = typed.isNumeral(tree) ? new this.Real(tree) : names[tree];
      } else if (tree[0] === "cases") {
        number = this.value(tree[this.value(tree[1], names).gt(0) ? 2 : 3], names);
      } else if (tree[0] === "^" && typed.isE(tree[1])) {
        number = this.elementary("exp", this.value(tree[2], names));
      } else {
        number = this.apply(tree[0], tree.slice(1).map((branch) => this.value(branch, names)));
      }
      this.span = Math.max(this.span, Math.abs(number.e));
      return number;
    }

    apply(head, given) {
      const [x, y] = given;
      switch (head) {
        case "group":
          return x;
        case "neg":
          return x.neg();
        case "+":
        case "-": {
          const total = head === "+" ? x.plus(y) : x.minus(y);
          return total.abs().gt(x.abs().times(this.noise)) ? total : new this.Real(0);
        }
        case "*":
        case "@":
          return x.times(y);
        case "/":
          if (y.isZero()) throw new NoValue();
          return x.div(y);
        case "^":
          return this.power(x, y);
        case "e":
          return this.elementary("exp", new this.Real(1));
        case "pi":
          return this.Real.acos(-1);
      }
      if (!(head in definitions)) return this.elementary(head, x);
      if (given.length === 1) return this.value(definitions[head], { x });
      return given.reduce((x, y) => this.value(definitions[head], { x, y }));
    }

    elementary(name, x) {
      if ((name === "log" && x.lte(0)) || (name === "sqrt" && x.lt(0))) throw new NoValue();
      const isWave = name === "sin" || name === "cos";
      if ((isWave || name === "exp") && x.abs().gt(limits.exponent)) throw new TooLarge();
      const call = `${name} ${x}`;
      if (!this.done.has(call)) {
        this.spend(this.cost);
        this.done.set(call, isWave ? this.wave(name, x) : x[name === "log" ? "ln" : name]());
      }
      const number = this.done.get(call);
      const isNoise = (isWave || name === "log") && number.abs().lt(this.Real.min(x.abs(), 1).times(this.noise));
      return isNoise ? new this.Real(0) : number;
    }

    wave(name, x) {
      const precision = Math.min(this.digits, MOST_SINE_DIGITS);
      if (x.e < -precision) return name === "sin" ? x : new this.Real(1);
      return new this.Real(Decimal.clone({ precision })[name](x.toSignificantDigits(precision)));
    }

    power(x, y) {
      if (y.abs().times(1 + Math.abs(x.e)).gt(limits.exponent)) throw new TooLarge();
      if (x.isZero() && y.lt(0)) throw new NoValue();
      const whole = y.round();
      if (y.minus(whole).abs().lte(whole.abs().times(this.noise))) {
        this.spend(0.1 * this.cost);
        return whole.isZero() ? new this.Real(1) : x.pow(whole);
      }
      return x.isZero() ? x : this.elementary("exp", y.times(this.elementary("log", x)));
    }

    spend(work) {
      this.allowance -= work;
      if (this.allowance < 0) throw new typed.Unreadable("too_much_work");
    }
  }

  const digitsFor = (spare) => Math.min(limits.digits + spare, limits.most_digits);

  Object.assign(typed, { Evaluator, digitsFor });
})();
