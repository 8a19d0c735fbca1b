// The page's frame: its theme, its metric, the place in its contents, and the address that restores them.

const address = {
  get: (name) => new URLSearchParams(location.search).get(name),
  set(values) {
    const url = new URL(location);
    for (const [name, value] of Object.entries(values)) {
      if (value === null) url.searchParams.delete(name);
      else url.searchParams.set(name, value);
    }
    history.replaceState(null, "", url);
  },
};

const metricMenu = document.getElementById("metric");

function showMetric() {
  for (const part of document.querySelectorAll("[data-metric]")) {
    part.hidden = Number(part.dataset.metric) !== metricMenu.selectedIndex;
  }
}

function startMetrics() {
  const linked = [...metricMenu.options].find((option) => option.value === address.get("metric"));
  if (linked) linked.selected = true;
  showMetric();
  metricMenu.addEventListener("change", () => {
    address.set({ metric: metricMenu.value });
    showMetric();
  });
}

function startTheme() {
  const button = document.getElementById("theme");
  const system = matchMedia("(prefers-color-scheme: dark)");
  const darken = (isDark) => {
    document.documentElement.dataset.theme = isDark ? "dark" : "light";
    button.setAttribute("aria-pressed", isDark);
  };
  darken(system.matches);
  system.addEventListener("change", () => darken(system.matches));
  button.addEventListener("click", () => darken(document.documentElement.dataset.theme !== "dark"));
}

function startContents() {
  const mark = (entries) => {
    for (const { target, isIntersecting } of entries) {
      const link = document.querySelector(`nav a[href="#${target.id}"]`);
      if (link) link.ariaCurrent = isIntersecting ? "true" : null;
    }
  };
  const observer = new IntersectionObserver(mark, { rootMargin: "-30% 0px -70% 0px" });
  for (const section of document.querySelectorAll("main > [id]")) observer.observe(section);
}

/** On paper, short folded tables are opened. */
function startPrinting() {
  let opened = [];
  addEventListener("beforeprint", () => {
    const folded = [...document.querySelectorAll("details.more:not([open])")];
    opened = folded.filter((part) => part.querySelectorAll("tr").length <= 15);
    for (const part of opened) part.open = true;
  });
  addEventListener("afterprint", () => opened.forEach((part) => (part.open = false)));
}

/** On a phone, a tap shows a figure at a size that can be read, to scroll sideways. */
function startZooming() {
  for (const figure of document.querySelectorAll("figure")) figure.onclick = () => figure.classList.toggle("zoomed");
}

startTheme();
startMetrics();
startContents();
startPrinting();
startZooming();
