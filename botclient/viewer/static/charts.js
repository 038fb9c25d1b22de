// The report's building blocks.
"use strict";

function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

const card = (title, note, ...body) => el("section.card", {}, el("h3", {}, title), note && el("p.soft", {}, note), el("div.body", {}, body));
const percent = (share) => `${Math.round(100 * share)}%`;
const sum = (values) => values.reduce((total, value) => total + value, 0);
const unique = (values) => [...new Set(values)];

/** The first `textColumns` columns are aligned left. */
function table(headings, rows, textColumns = 1) {
  const row = (tag, cells) => el("tr", {}, cells.map((cell, index) => el(index < textColumns ? `${tag}.text` : tag, {}, cell)));
  return el("table", {}, el("thead", {}, row("th", headings)), el("tbody", {}, rows.map((cells) => row("td", cells))));
}

/** Buttons that choose what `render(index)` shows under them. */
function tabs(labels, render) {
  const shown = el("div");
  const choose = (chosen) => {
    buttons.forEach((button, index) => button.setAttribute("aria-pressed", index === chosen));
    shown.replaceChildren(el("div", {}, render(chosen)));
  };
  const buttons = labels.map((label, index) => el("button", { click: () => choose(index) }, label));
  choose(0);
  return [labels.length > 1 && el("div.tabs", {}, buttons), shown];
}

/** Pointing at a name fades the card's other lines. */
function key(entries) {
  const stress = (name) => ({ target }) => {
    for (const line of target.closest(".card").querySelectorAll(".series")) line.classList.toggle("faded", name !== null && line.dataset.name !== name);
  };
  return el("div.key", {}, entries.map(({ name, color }) => el("span", { mouseenter: stress(name), mouseleave: stress(null) }, who(name, color))));
}

function ticks(low, high, steps) {
  const step = steps.find((each) => (high - low) / each <= 6) ?? high - low;
  const [first, last] = [Math.floor(low / step + 1e-9), Math.ceil(high / step - 1e-9)];
  return Array.from({ length: last - first + 1 }, (_, index) => (first + index) * step);
}

const VALUE_STEPS = Array.from({ length: 16 }, (_, power) => [1, 2, 5].map((digit) => digit * 10 ** (power - 5))).flat();
const TIME_STEPS = [1, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21600, 86400].map((seconds) => 1000 * seconds);

/** `lines` have a name, a colour and points of [ms, value]. A `stepped` line holds whole numbers until its next point. */
function lineChart(lines, lengthMs, { width = 1090, height = 280, stepped = false } = {}) {
  const values = lines.flatMap((line) => line.points.map(([, value]) => value));
  const [least, most] = [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
  const levels = ticks(least, most > least ? most : least + 1, VALUE_STEPS.filter((step) => !stepped || step >= 1));
  const [left, right, top, bottom] = [42, width - 16, 8, height - 22];
  const x = (ms) => left + (right - left) * clamp(ms / (lengthMs || 1), 0, 1);
  const y = (value) => bottom - ((bottom - top) * (value - levels[0])) / (levels.at(-1) - levels[0]);
  const outline = (points) => points.map(([ms, value], index) => {
    const [across, down] = [x(ms).toFixed(1), y(value).toFixed(1)];
    return !index ? `M${across} ${down}` : stepped ? `H${across}V${down}` : `L${across} ${down}`;
  }).join("") + `H${right}`;
  return svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `Over time: ${lines.map((line) => line.name).join(", ")}` },
    levels.map((level) => [
      svg("line", { class: "rule", x1: left, x2: right, y1: y(level), y2: y(level) }),
      svg("text", { x: left - 7, y: y(level) + 4, "text-anchor": "end" }, figure(level)),
    ]),
    ticks(0, lengthMs || 1, TIME_STEPS).filter((ms) => ms <= lengthMs).map((ms) => svg("text", { x: x(ms), y: height - 5, "text-anchor": "middle" }, clock(ms))),
    lines.map(({ name, color, points }) => svg("path", { class: "series", "data-name": name, stroke: color, d: outline(points) },
      svg("title", {}, `${name}: ${figure(points.at(-1)[1])} at the end`))));
}

/** An estimate as a dot on its interval, on a scale from `least` to `most`. */
function intervalBar({ mean, low, high }, [least, most], color, reference) {
  const place = (value) => 100 * clamp((value - least) / (most - least || 1), 0, 1);
  return el("div.interval", {},
    reference !== undefined && el("span.zero", { style: { left: `${place(reference)}%` } }),
    low !== null && el("span.span", { style: { left: `${place(low)}%`, width: `${place(high) - place(low)}%`, background: color } }),
    mean !== null && el("span.dot", { style: { left: `${place(mean)}%`, background: color } }));
}

/** `rows` are [label, parts], and each part has a name, a colour and a count. */
function stacks(rows, format = String) {
  return el("div.stacks", {}, rows.map(([label, parts]) => [
    el("span", {}, label),
    el("div.stack", {}, parts.map(({ name, color, count }) => el("span", { title: name, style: { flexGrow: count / sum(parts.map((part) => part.count)), background: color } }, format(count)))),
    el("span.soft", {}, format(sum(parts.map((part) => part.count)))),
  ]));
}
