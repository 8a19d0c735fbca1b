// The replay's words and rows. Text from the data only ever becomes a text node.

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const show = (value, options) => (Number.isFinite(value) ? value.toLocaleString("en", options).replace("-", "−") : "–");
const showLift = (value) => {
  const digits = Math.abs(value) < 0.01 ? 2 : 1;
  return show(value, { style: "percent", signDisplay: "exceptZero", minimumFractionDigits: digits });
};
const showMean = (lineup, value) =>
  show(value, { style: lineup.is_binary ? "percent" : "decimal", minimumSignificantDigits: 3, maximumSignificantDigits: 4 - lineup.is_binary });
const showEffect = ({ lift, difference }) =>
  Number.isFinite(lift) ? showLift(lift) : show(difference, { signDisplay: "exceptZero", maximumSignificantDigits: 3 });

const armName = (lineup, place) =>
  lineup.details[place].headline ?? lineup.arms[place].replace(/^\d+$/, "Arm $&");
const baselineName = (lineup) => (lineup.has_control ? "the control" : "the test's average");

/** An arm's name and what else tells it from the others. */
function armHeading(lineup, place, tags) {
  const images = [...new Set(lineup.details.map((arm) => arm.image))];
  const about = [
    lineup.details[place].headline && `arm ${lineup.arms[place]}`,
    lineup.has_control && place === 0 && lineup.arms[0].toLowerCase() !== "control" && "control",
    images.length > 1 && `image ${images.indexOf(lineup.details[place].image) + 1}`,
    `${show(lineup.units[place])} units`,
  ];
  const small = element("small", {}, about.filter(Boolean).join(" · "));
  small.append(...tags.filter(Boolean).map((tag) => element("mark", {}, tag)));
  return element("span", { className: "name" }, element("bdi", {}, armName(lineup, place)), small);
}

/** One half's result for an arm: a bar to the right of centre where it is better than the baseline. */
function resultCell(lineup, result, scale, kind, isBaseline) {
  const bar = element("i", {});
  const reach = (50 * result.difference) / scale || 0;
  Object.assign(bar.style, { left: `${50 + Math.min(reach, 0)}%`, width: `${Math.abs(reach)}%` });
  return element(
    "span",
    { className: `result ${kind}` },
    element("b", {}, isBaseline ? "baseline" : showEffect(result)),
    element("small", {}, showMean(lineup, result.mean)),
    element("span", { className: "track" }, bar),
  );
}

function shippedWords(lineup, dealt) {
  const won = dealt.selected[dealt.winner];
  const evidence = `z = ${show(dealt.z, { maximumFractionDigits: 2 })}`;
  const needed = show(lineup.significant_z, { maximumFractionDigits: 2 });
  const isUntrusted = lineup.flags.some((flag) => flag.verdict === "fail");
  const advice = isUntrusted ? ", but the test fails a check, so that is no evidence" : ": you would ship it";
  const verdict = !Number.isFinite(dealt.z)
    ? "There is nothing to test."
    : dealt.z > lineup.significant_z
      ? `It looks significant (${evidence}, over ${needed})${advice}.`
      : dealt.z < -lineup.significant_z
        ? `It is significantly worse (${evidence}): you would keep the control.`
        : `It is not significant (${evidence}, under ${needed}).`;
  return [
    `On the first half, the best ${lineup.has_control ? "treatment" : "arm"} is `,
    element("q", {}, armName(lineup, dealt.winner)),
    ", at ",
    element("b", { className: "claimed" }, showEffect(won)),
    ` against ${baselineName(lineup)}. ${verdict}`,
    lineup.is_small && !lineup.has_control ? " With arms this small, z is only a rough guide." : "",
  ];
}

function heldOutWords(lineup, dealt, guess) {
  const led = dealt.selected[dealt.winner].difference > 0;
  const again = dealt.heldOutWinner === dealt.winner ? `and comes first${led ? " again" : ""}` : "and does not come first";
  const guessed = guess === dealt.heldOutWinner ? " Your guess wins this half." : " Your guess does not win this half.";
  return [
    "On the second half, which had no say in the choice, it makes ",
    element("b", { className: "real" }, showEffect(dealt.heldOut[dealt.winner])),
    `, ${again}.`,
    guess === null ? "" : guessed,
  ];
}

function promiseWords(lineup, dealt) {
  const arm = lineup.details[dealt.winner];
  if (arm.promised_lift === null) return [];
  const chance = Math.min(Math.max(arm.prob_better, 0.01), 0.99);
  const odds = (chance === arm.prob_better ? "" : chance > 0.5 ? "over " : "under ") + show(chance, { style: "percent" });
  return [
    "On all its traffic, allowing for the luck in any result, its honest lift is ",
    element("b", {}, showLift(arm.promised_lift)),
    ` (${showLift(arm.promised_low)} to ${showLift(arm.promised_high)}). `,
    arm.prob_better === null ? "" : `The chance that it beats ${baselineName(lineup)} is ${odds}.`,
  ];
}

function flagItems(lineup) {
  if (!lineup.flags.length) return [element("li", { className: "pass" }, "No trust check flags this experiment.")];
  return lineup.flags.map(({ check_name, verdict, detail }) => {
    const name = `${verdict === "fail" ? "Fails" : "Warning"}, ${check_name.replaceAll("_", " ")}. `;
    return element("li", { className: verdict }, element("b", {}, name), detail ?? "");
  });
}

function stopWords(path, bounds) {
  const stop = firstStop(path, bounds);
  if (stop < 0) return "runs to the end and declares nothing";
  return `stops at ${(100 * (stop + 1)) / path.length}% of the traffic, and declares it ${path[stop] > 0 ? "better" : "worse"}`;
}
