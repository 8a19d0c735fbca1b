// Seeded dealing of an experiment's recorded traffic, and the scoring of a deal.

const sum = (values) => values.reduce((total, value) => total + value, 0);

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

/** Successes of a 0/1 outcome, dealt into parts of these sizes: each part's total. */
function dealCounts(random, sizes, mean) {
  let units = sum(sizes);
  let successes = Math.round(units * mean);
  return sizes.map((size) => {
    const total = hypergeometric(random, units, successes, size);
    [units, successes] = [units - size, successes - total];
    return total;
  });
}

/** The same for a mean: a share f of what is left has its mean, give or take its error times sqrt((1 - f) / f). */
function dealMean(random, sizes, mean, variance) {
  let units = sum(sizes);
  let rest = units * mean;
  return sizes.map((size) => {
    const total = (size * rest) / units + Math.sqrt((variance * size * (units - size)) / units) * normal(random);
    [units, rest] = [units - size, rest - total];
    return total;
  });
}

/** The two-sided p-value of Student's t. Its density is a power of the cosine of atan(t / sqrt(freedom)). */
function studentP(t, freedom) {
  const end = Math.min(Math.PI / 2, 40 / Math.sqrt(freedom));
  const area = (from) => {
    const step = (end - from) / 2000;
    return step * sum(Array.from({ length: 2000 }, (_, at) => Math.cos(from + (at + 0.5) * step) ** (freedom - 1)));
  };
  return area(Math.min(Math.atan(Math.abs(t) / Math.sqrt(freedom)), end)) / area(0);
}

/** The size of the z-score that has this two-sided p-value. */
function zOf(p) {
  let z = 0;
  for (let step = 16; step > 1e-6; step /= 2) if (studentP(z + step, 1e9) >= p) z += step;
  return z;
}

/** Fisher's two-sided p-value: the chance of a count no likelier than `drawn`, where under 25 are expected. */
function fisherP(units, successes, draws, drawn) {
  if (2 * successes > units) return fisherP(units, units - successes, draws, draws - drawn);
  if (2 * draws > units) return fisherP(units, successes, units - draws, successes - drawn);
  const chances = [1];
  for (let k = 0; k < Math.min(successes, draws, 400); k++) {
    chances.push((chances[k] * (successes - k) * (draws - k)) / ((k + 1) * (units - successes - draws + k + 1)));
  }
  return sum(chances.filter((chance) => chance <= chances[drawn] * (1 + 1e-7))) / sum(chances);
}

/** The z-score by which an `effect` is judged, as in the build: with a control, that of the readout's test. */
function judgedZ(lineup, part, place) {
  const { z } = effect(lineup, part, place);
  if (!lineup.has_control || !Number.isFinite(z)) return z;
  const pair = [place, 0];
  const units = pair.map((arm) => part.units[arm]);
  if (!lineup.is_counted) {
    const noises = pair.map((arm, side) => lineup.variances[arm] / units[side]);
    const freedom = sum(noises) ** 2 / sum(noises.map((noise, side) => noise ** 2 / Math.max(units[side] - 1, 1)));
    return Math.sign(z) * zOf(studentP(z, freedom));
  }
  const hits = pair.map((arm, side) => Math.round(part.means[arm] * units[side]));
  const rarerShare = 0.5 - Math.abs(0.5 - sum(hits) / sum(units));
  return Math.min(...units) * rarerShare >= 25 ? z : Math.sign(z) * zOf(fisherP(sum(units), sum(hits), units[0], hits[0]));
}

/** An arm's effect on a part {units, means}, as macros/effects.jinja defines it. Undefined results are not finite. */
function effect(lineup, part, place) {
  const others = part.units.map((_, other) => (lineup.has_control ? other === 0 : other !== place));
  const mean = (units, values) => sum(units.map((size, arm) => size * values[arm])) / sum(units);
  const ofOthers = (units) => units.map((size, arm) => size * others[arm]);
  const [units, otherUnits] = [part.units[place], sum(ofOthers(part.units))];
  const [own, other] = [part.means[place], mean(ofOthers(part.units), part.means)];
  const pooled = mean([units, otherUnits], [own, other]);
  const variance = lineup.is_counted
    ? pooled * (1 - pooled) * (1 / units + 1 / otherUnits)
    : lineup.variances[place] / units + mean(ofOthers(part.units), lineup.variances) / otherUnits;
  const baseline = lineup.has_control ? other : mean(part.units, part.means);
  const difference = lineup.direction * (own - baseline);
  return {
    mean: own,
    difference,
    lift: lineup.has_lift ? difference / Math.abs(baseline) : NaN,
    z: (lineup.direction * (own - other)) / Math.sqrt(variance),
  };
}

/** Shuffles each arm into `looks` stretches, picks the winner on the first half of them, and scores it on the rest. */
function split(lineup, seed, looks) {
  const random = generator(JSON.stringify([seed, lineup.experiment, lineup.metric]));
  const stretches = lineup.units.map((units, arm) => {
    const upTo = (look) => Math.floor((units * look) / looks);
    const sizes = Array.from({ length: looks }, (_, look) => upTo(look + 1) - upTo(look));
    const deal = lineup.is_counted ? dealCounts : dealMean;
    return { sizes, totals: deal(random, sizes, lineup.means[arm], lineup.variances[arm]) };
  });
  const part = (from, to) => {
    const units = stretches.map(({ sizes }) => sum(sizes.slice(from, to)));
    return { units, means: stretches.map(({ totals }, arm) => sum(totals.slice(from, to)) / units[arm]) };
  };
  const effects = (dealt) => lineup.arms.map((_, place) => effect(lineup, dealt, place));
  const best = (scored, first) => {
    const top = Math.max(...scored.slice(first).map((arm) => arm.difference));
    const tied = [...scored.keys()].filter((place) => place >= first && scored[place].difference === top);
    return tied[Math.floor(random() * tied.length)];
  };
  const [selected, heldOut] = [effects(part(0, looks / 2)), effects(part(looks / 2, looks))];
  const winner = best(selected, Number(lineup.has_control));
  const path = Array.from({ length: looks }, (_, look) => effect(lineup, part(0, look + 1), winner).z);
  const z = judgedZ(lineup, part(0, looks / 2), winner);
  return { selected, heldOut, winner, z, heldOutWinner: best(heldOut, 0), path };
}
