// The replay: choose an experiment, guess, see the first half, then the second, and split again.

function startReplay() {
  const part = (name) => document.getElementById(`replay-${name}`);
  const { lineups, rules } = JSON.parse(part("data").textContent);
  const FIRST_SEED = 1;
  const looks = rules[0].bounds.length;
  const [GUESSING, FIRST_HALF, BOTH_HALVES] = [0, 1, 2];
  const SHOWN = 8;
  const isServed = "served" in document.documentElement.dataset;
  const state = { lineup: null, seed: FIRST_SEED, step: GUESSING, guess: null };

  /** Lineups of the page's metric: from all of them when `overlift serve` is behind the page, else those embedded. */
  async function find(wanted) {
    const metric = metricMenu.value;
    if (isServed) {
      const reply = await fetch(`api/experiments?${new URLSearchParams({ ...wanted, metric })}`).catch(() => null);
      if (reply?.ok) return (await reply.json()).experiments;
    }
    const words = (wanted.q ?? "").toLowerCase().split(/\s+/);
    const text = (lineup) => [lineup.experiment, ...lineup.arms, ...lineup.details.map((arm) => arm.headline)].join(" ");
    return lineups.filter(
      (lineup) =>
        lineup.metric === metric &&
        lineup.experiment === (wanted.experiment ?? lineup.experiment) &&
        words.every((word) => text(lineup).toLowerCase().includes(word)),
    );
  }

  function armRow(dealt, place) {
    const { lineup, step, guess } = state;
    if (step === GUESSING) {
      const onclick = () => advance({ guess: place, step: FIRST_HALF });
      return element("li", {}, element("button", { type: "button", onclick }, armHeading(lineup, place, [])));
    }
    const scale = Math.max(...[...dealt.selected, ...dealt.heldOut].map((arm) => Math.abs(arm.difference)));
    const isBaseline = lineup.has_control && place === 0;
    return element(
      "li",
      { className: place === dealt.winner ? "scored winner" : "scored" },
      armHeading(lineup, place, [place === dealt.winner && "picked", place === guess && "your guess"]),
      resultCell(lineup, dealt.selected[place], scale, "claimed", isBaseline),
      step === BOTH_HALVES
        ? resultCell(lineup, dealt.heldOut[place], scale, "real", isBaseline)
        : element("span", { className: "result soft" }, "?"),
    );
  }

  function render() {
    const { lineup, seed, step, guess } = state;
    part("stage").hidden = !lineup;
    if (!lineup) return;
    const dealt = split(lineup, seed, looks);
    for (const node of part("stage").querySelectorAll("[data-steps]")) node.hidden = !node.dataset.steps.includes(step);
    part("name").textContent = lineup.experiment;
    part("about").textContent = [lineup.started, `split ${seed}`].filter(Boolean).join(" · ");
    part("arms").replaceChildren(...lineup.arms.map((_, place) => armRow(dealt, place)));
    part("shipped").replaceChildren(...shippedWords(lineup, dealt));
    part("held-out").replaceChildren(...heldOutWords(lineup, dealt, guess));
    part("promise").replaceChildren(...promiseWords(lineup, dealt));
    part("flags").replaceChildren(...flagItems(lineup));
    part("pair").textContent = lineup.has_control ? "the control" : "all the other arms";
    for (const { rule, bounds } of rules) part(`stop-${rule}`).textContent = stopWords(dealt.path, bounds);
    drawPath(part("path"), dealt.path, rules);
    const link = new URLSearchParams({ metric: lineup.metric, experiment: lineup.experiment, seed });
    part("link").href = `?${link}#replay`;
  }

  /** A reader's move: it shows, the address records it, and the keyboard goes to the next move. */
  function advance(change) {
    Object.assign(state, change);
    render();
    address.set({ experiment: state.lineup.experiment, seed: state.step === GUESSING ? null : state.seed });
    [part("arms").querySelector("button"), part("reveal"), part("again")][state.step].focus({ preventScroll: true });
  }

  function choose(lineup) {
    part("search").value = part("message").textContent = "";
    part("found").replaceChildren();
    advance({ lineup, seed: FIRST_SEED, step: GUESSING, guess: null });
  }

  async function search() {
    const q = part("search").value.trim();
    const found = q ? await find({ q }) : [];
    if (q !== part("search").value.trim()) return;
    const none = part("sampled") ? "No experiment in this file's sample matches." : "No experiment matches.";
    const more = found.length > SHOWN ? `These are the first ${SHOWN} matches. Add a word to narrow them.` : "";
    part("message").textContent = q && !found.length ? none : more;
    const item = (lineup) => {
      const names = lineup.arms.map((_, place) => armName(lineup, place)).join(" · ");
      const label = [element("b", {}, lineup.experiment), element("small", {}, names)];
      return element("li", {}, element("button", { type: "button", onclick: () => choose(lineup) }, ...label));
    };
    part("found").replaceChildren(...found.slice(0, SHOWN).map(item));
  }

  /** Shows the experiment that the address names, on the page's metric; or else the first. */
  async function restore() {
    const [experiment, seed] = [address.get("experiment"), address.get("seed")];
    const [linked] = experiment === null ? [] : await find({ experiment });
    const lineup = linked ?? ofMetric()[0];
    const isSplit = linked && /^\d{1,15}$/.test(seed);
    Object.assign(state, { lineup, guess: null, seed: isSplit ? Number(seed) : FIRST_SEED });
    state.step = isSplit ? BOTH_HALVES : GUESSING;
    const missing = experiment !== null && !linked && `This page has no experiment “${experiment}” on this metric.`;
    part("message").textContent = lineup ? missing || "" : "No experiment can be replayed on this metric.";
    part("random").disabled = ofMetric().length < 2;
    render();
  }

  const ofMetric = () => lineups.filter((lineup) => lineup.metric === metricMenu.value);
  part("random").onclick = () => {
    const others = ofMetric().filter((lineup) => lineup.experiment !== state.lineup.experiment);
    // A guess needs something to go on.
    const telling = others.filter((lineup) => lineup.arms.some((_, place) => armName(lineup, place) !== armName(lineup, 0)));
    const pool = telling.length ? telling : others;
    choose(pool[Math.floor(Math.random() * pool.length)]);
  };
  part("search").oninput = search;
  part("skip").onclick = () => advance({ step: FIRST_HALF });
  part("reveal").onclick = () => advance({ step: BOTH_HALVES });
  part("again").onclick = () => advance({ seed: state.seed + 1 });
  metricMenu.addEventListener("change", restore);
  let width = innerWidth;
  addEventListener("resize", () => {
    if (width !== (width = innerWidth)) render();
  });
  if (isServed) part("sampled")?.remove();
  restore().then(() => address.get("experiment") && !location.hash && document.getElementById("replay").scrollIntoView());
}

if (document.getElementById("replay")) startReplay();
