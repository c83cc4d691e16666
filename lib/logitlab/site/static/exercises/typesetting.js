// Shows numbers and points; the twin of logitlab/exercises/typed/typesetting.py.
(() => {
  const typed = logitlab.typed;

  function numberTex(value, digits = 4) {
    const number = new Decimal(value).toSignificantDigits(digits, Decimal.ROUND_HALF_UP);
    if (number.isZero() || (-5 <= number.e && number.e < Math.max(digits, 6))) return number.toFixed();
    return `${number.toExponential().split("e")[0]} \\times 10^{${number.e}}`;
  }

  function toldApart(first, second) {
    let digits = 3;
    while (digits < 40 && numberTex(first, digits) === numberTex(second, digits)) digits += 1;
    return [numberTex(first, digits + 1), numberTex(second, digits + 1)];
  }

  const pointTex = (point, variables) =>
    Object.entries(point)
      .map(([name, value]) => `${variables[name]} = ${numberTex(value, 40)}`)
      .join(",\\; ");

  Object.assign(typed, { numberTex, toldApart, pointTex });
})();
