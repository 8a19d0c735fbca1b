// Draws a z-path against the stopping rules' bounds.

function shape(tag, attributes, text = "") {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.textContent = text;
  return node;
}

/** The look, from 0, at which a rule first stops on this path; -1 if it never does. */
function firstStop(path, bounds) {
  return path.findIndex((z, look) => Number.isFinite(z) && Math.abs(z) > (bounds[look] ?? Infinity));
}

/** `rules` are [{rule, bounds}]. The drawing is as wide as its place, so its text stays one size on any screen. */
function drawPath(svg, path, rules) {
  const [width, height] = [svg.parentNode.clientWidth || 640, 300];
  const [left, right, top, bottom] = [34, width - 18, 22, height - 42];
  const known = path.filter(Number.isFinite);
  const high = Math.max(4.5, ...known.map((z) => z + 0.5));
  const low = Math.min(...known, 0) < -1 ? Math.min(-4.5, ...known.map((z) => z - 0.5)) : -1.2;
  const x = (look) => left + ((right - left) * (look + 1)) / path.length;
  const y = (z) => bottom - ((bottom - top) * (z - low)) / (high - low);
  const line = (values, kind) => {
    const points = values.flatMap((z, look) => (Number.isFinite(z) ? [`${x(look)},${y(z)}`] : []));
    return shape("polyline", { points: points.join(" "), class: kind });
  };
  const middle = x(path.length / 2 - 1);
  const frame = [
    shape("rect", { x: middle, y: top, width: right - middle, height: bottom - top, class: "held-out" }),
    shape("text", { x: (left + middle) / 2, y: 14 }, "first half"),
    shape("text", { x: (middle + right) / 2, y: 14 }, "second half"),
    shape("text", { x: 16, y: 14 }, "z"),
    shape("text", { x: middle, y: height - 4 }, "Share of the traffic seen"),
  ];
  const step = 2 * Math.ceil((high - low) / 14);
  for (let z = Math.ceil(low / step) * step; z <= high; z += step) {
    frame.push(shape("line", { x1: left, x2: right, y1: y(z), y2: y(z), class: z ? "grid" : "zero" }));
    frame.push(shape("text", { x: 16, y: y(z) + 4 }, String(z).replace("-", "−")));
  }
  for (let look = 1; look < path.length; look += 2) {
    frame.push(shape("text", { x: x(look), y: bottom + 18 }, `${(100 * (look + 1)) / path.length}%`));
  }
  // A nested drawing clips the early bounds, which run far off the scale.
  const box = { x: 0, y: top, width, height: bottom - top };
  const limits = shape("svg", { ...box, viewBox: Object.values(box).join(" ") });
  const marks = path.flatMap((z, look) => (Number.isFinite(z) ? [shape("circle", { cx: x(look), cy: y(z), r: 3 })] : []));
  rules.forEach(({ rule, bounds }, order) => {
    for (const sign of [1, -1]) limits.append(line(bounds.map((z) => sign * (z ?? NaN)), `bound ${rule}`));
    const stop = firstStop(path, bounds);
    if (stop >= 0) marks.push(shape("circle", { cx: x(stop), cy: y(path[stop]), r: 7 + 3.5 * order, class: `stop ${rule}` }));
  });
  svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
  svg.replaceChildren(...frame, limits, line(path, "path"), ...marks);
}
