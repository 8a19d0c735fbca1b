// Seeded dealing of one arm's recorded traffic into parts.

/** Uniform numbers in (0, 1), the same for the same key: Doty-Humphrey's small fast counter, 32-bit. */
function generator(key) {
  let [a, b, c, counter] = [1, 2, 3, 1];
  const next = () => {
    const result = (a + b + counter++) | 0;
    [a, b, c] = [b ^ (b >>> 9), (c + (c << 3)) | 0, (((c << 21) | (c >>> 11)) + result) | 0];
    return result >>> 0;
  };
  for (const byte of new TextEncoder().encode(key)) {
    a ^= byte;
    for (let round = 0; round < 12; round++) next();
  }
  return () => ((next() >>> 6) * 2 ** 26 + (next() >>> 6) + 0.5) / 2 ** 52;
}

/**
 * The successes among `draws` units taken without replacement from `units` that hold `successes`.
 *
 * It inverts the distribution itself, at any size. Each count's weight follows from its neighbour's by a ratio, so
 * there are no factorials to lose precision in. The walk out from the mode ends where weights vanish in a double.
 */
function hypergeometric(random, units, successes, draws) {
  const spare = units - successes - draws;
  const [least, most] = [Math.max(0, -spare), Math.min(successes, draws)];
  const mode = Math.min(most, Math.max(least, Math.floor(((draws + 1) * (successes + 1)) / (units + 2))));
  const ratio = (k) => ((successes - k) * (draws - k)) / ((k + 1) * (spare + k + 1));
  const walk = (target) => {
    let [count, total] = [mode, 1];
    for (let k = mode, weight = 1; total < target && k < most && weight > 1e-20; count = ++k) {
      total += weight *= ratio(k);
    }
    for (let k = mode, weight = 1; total < target && k > least && weight > 1e-20; count = --k) {
      total += weight /= ratio(k - 1);
    }
    return { count, total };
  };
  return walk(random() * walk(Infinity).total).count;
}

function normal(random) {
  return Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());
}

/** An arm of 0/1 outcomes as `looks` parts of equal size, to within a unit: [{units, total}]. */
function dealCounts(random, arm, looks) {
  let [units, successes] = [arm.units, Math.round(arm.units * arm.mean)];
  return Array.from({ length: looks }, (_, look) => {
    const draws = Math.floor((arm.units * (look + 1)) / looks) - (arm.units - units);
    const total = hypergeometric(random, units, successes, draws);
    [units, successes] = [units - draws, successes - total];
    return { units: draws, total };
  });
}

/** An arm known by its mean and standard error: each part's mean is normal, given the mean of what is left. */
function dealMean(random, arm, looks) {
  const units = arm.units / looks;
  let rest = arm.mean;
  return Array.from({ length: looks }, (_, look) => {
    const left = looks - look;
    const mean = rest + arm.standard_error * Math.sqrt((looks / left) * (left - 1)) * normal(random);
    rest = (rest * left - mean) / (left - 1);
    return { units, total: units * mean };
  });
}
