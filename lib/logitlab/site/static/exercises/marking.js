// Marks a typed answer against values that Python worked out; the twin of
// logitlab/exercises/comparison.py and formula.py.
(() => {
  const typed = logitlab.typed;
  const { say, parts, isLeaf, Unreadable } = typed;
  const { limits } = typed.notation;
  const Real = Decimal.clone({ precision: limits.digits });

  function agree(got, expected, [relative, absolute, figures], zero) {
    if (got === null || expected === null) return got === expected;
    const allowed = Real.abs(expected).times(relative).plus(absolute);
    if (Real.sub(got, expected).abs().lte(Real.mul(allowed.isZero() ? zero : allowed, "1.000000001"))) return true;
    return figures > 0 && roundsAlike(got, new Real(expected), figures);
  }

  const toFigures = (value, count) => new Real(value).toSignificantDigits(count, Decimal.ROUND_HALF_UP);

  function roundsAlike(got, target, figures) {
    const rounded = toFigures(got, figures);
    const halfUnit = `0.500000001e${Math.min(rounded.e, target.e) - figures + 1}`;
    return !rounded.isZero() && !target.isZero() && rounded.minus(target).abs().lte(halfUnit);
  }

  function firstDifference(evaluator, samples, tolerance) {
    let doubt = null;
    for (const [point, expected] of samples) {
      const { number, span } = evaluator.at(point);
      if (number !== null && agree(number, expected, tolerance, 0)) continue;
      if (span > limits.typed_span) {
        doubt ??= { certain: false };
        continue;
      }
      let got;
      const agreesWith = (spare) => {
        got = evaluator.at(point, typed.digitsFor(spare)).number;
        return agree(got, expected, tolerance, `1e-${40 + span}`);
      };
      if (![span, 2 * span].some(agreesWith)) {
        return { point, got: got?.toSignificantDigits(40) ?? null, expected, certain: true };
      }
    }
    return doubt;
  }

  const decimals = (tree) => parts(tree).filter((part) => typed.isNumeral(part) && part.includes("."));
  const holdsAFloat = (tree) =>
    decimals(tree).some((numeral) => numeral.replace(".", "").replace(/^0+|0+$/g, "").length >= limits.rounded_digits);

  function faultOfForm(tree, { without, using, size }) {
    const used = new Set(parts(tree).filter((part) => !isLeaf(part)).map((part) => part[0]));
    if (["e", "expm1"].some((name) => used.has(name))) used.add("exp");
    if (["log2", "log10", "log1p"].some((name) => used.has(name))) used.add("log");
    const barred = without.find((name) => used.has(name));
    const lacking = using.find((name) => !used.has(name));
    if (barred || lacking) return say(barred ? "barred" : "lacking", { function: typed.functionTex(barred ?? lacking) });
    return size && parts(tree).length >= size ? say("not_simpler") : null;
  }

  // True for 1/2z and e^2z, which may have been meant as 1/(2z) and e^(2z).
  function reachesShort(part) {
    if (isLeaf(part) || part[0] !== "@") return false;
    let left = part[1];
    while (!isLeaf(left) && ["neg", "*", "@"].includes(left[0])) left = left.at(-1);
    return !isLeaf(left) && (left[0] === "/" || (left[0] === "^" && typed.isE(left[1])));
  }

  function closeness(tree, got, expected, { kind, exact, tolerance: [, , figures] }) {
    const isNear = Real.sub(got, expected).abs().lt(Real.abs(expected).div(100));
    if (kind === "formula") return decimals(tree).length && isNear ? say("rounded") : null;
    if (exact && new Real(expected).isInteger()) return null;
    for (let count = 2; count < limits.rounded_digits; count += 1) {
      if (toFigures(got, limits.rounded_digits).eq(toFigures(expected, count))) return say("figures", { count });
    }
    return figures && isNear ? say("third_figure") : null;
  }

  function counterexample({ point, got, expected }, variables) {
    if (!Object.keys(point).length) return say(got === null ? "no_value" : got.gt(expected) ? "too_high" : "too_low");
    const at = typed.pointTex(point, variables);
    if (got === null) return say("no_value_at", { point: at, expected: typed.numberTex(expected) });
    const [yours, right] = typed.toldApart(got, expected);
    return say("differs", { point: at, got: yours, expected: right });
  }

  const expanded = (tree, definitions) =>
    isLeaf(tree) ? (definitions[tree] ?? tree) : [tree[0], ...tree.slice(1).map((part) => expanded(part, definitions))];

  function faultOfValue(tree, marking) {
    const allowance = limits.work + limits.work_per_point * marking.samples.length;
    const evaluator = new typed.Evaluator(expanded(tree, marking.definitions), allowance);
    const tolerance = holdsAFloat(tree) ? marking.looser : marking.tolerance;
    const difference = firstDifference(evaluator, marking.samples, tolerance);
    if (!difference) return null;
    if (!difference.certain) throw new Unreadable("too_large");
    const shown = counterexample(difference, marking.variables);
    const slip = marking.slips.findIndex((samples) => !firstDifference(evaluator, samples, tolerance));
    if (slip >= 0) return { tree, status: "wrong", reasons: [shown], feedback: slip };
    const close = difference.got && closeness(tree, difference.got, difference.expected, marking);
    const reach = parts(tree).some(reachesShort) && say("reach");
    const reasons = [!(close && marking.kind === "number") && shown, reach, close];
    return { tree, status: "wrong", reasons: reasons.filter(Boolean) };
  }

  function judge(sides, marking) {
    const tree = sides.at(-1);
    for (const side of [tree, ...sides.slice(0, -1)]) {
      const fault = faultOfValue(side, marking);
      if (fault) return fault;
    }
    const complaint = faultOfForm(tree, marking);
    return complaint ? { tree, status: "wrong", reasons: [complaint] } : { tree, status: "right", reasons: [] };
  }

  const readAs = (tree) => say("read_as", { tex: typed.tex(tree) });

  function unlessUnreadable(work, otherwise) {
    try {
      return work();
    } catch (error) {
      if (error instanceof Unreadable) return otherwise(error.reason);
      throw error;
    }
  }

  typed.mark = (text, marking) =>
    unlessUnreadable(
      () => {
        const { tree, status, reasons, feedback } = judge(typed.read(text, marking.words), marking);
        return { status, feedback, message: [...readAs(tree), ...reasons.flatMap((one) => [" ", ...one])] };
      },
      (message) => ({ status: "unreadable", message }),
    );

  typed.preview = (text, marking) => unlessUnreadable(() => readAs(typed.read(text, marking.words).at(-1)), () => []);
})();
