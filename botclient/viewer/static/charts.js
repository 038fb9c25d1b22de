// The report's building blocks.
"use strict";

const MAX_TICK_INTERVALS = 6;
const ROUNDING_ERROR = 1e-9;
const POWERS_OF_TEN = Array.from({ length: 16 }, (_, index) => 10 ** (index - 5)); // from 1e-5 to 1e10
const VALUE_STEPS = POWERS_OF_TEN.flatMap((power) => [power, 2 * power, 5 * power]);
const TIME_STEPS_S = [1, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21600, 86400];
const TIME_STEPS_MS = TIME_STEPS_S.map((seconds) => SECOND_MS * seconds);
const CHART_MARGINS = { left: 42, right: 16, top: 8, bottom: 22 }; // pixels
const LABEL_OFFSETS = { valueLeft: 7, valueDown: 4, timeUp: 5 };

function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function card(title, note, ...body) {
  return el("section.card", {}, el("h3", {}, title), note && el("p.soft", {}, note), el("div.body", {}, body));
}

const percent = (share) => `${Math.round(100 * share)}%`;
const unique = (values) => [...new Set(values)];

/** The first `textColumns` columns are aligned left. */
function table(headings, rows, textColumns = 1) {
  const row = (tag, cells) => {
    const cell = (content, index) => el(index < textColumns ? `${tag}.text` : tag, {}, content);
    return el("tr", {}, cells.map(cell));
  };
  const body = rows.map((cells) => row("td", cells));
  return el("table", {}, el("thead", {}, row("th", headings)), el("tbody", {}, body));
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

/** The names of a chart's lines. Pointing at one fades the card's other lines. */
function chartKey(entries) {
  const pickOut = ({ target }, name) => {
    for (const line of target.closest(".card").querySelectorAll(".series")) {
      line.classList.toggle("faded", name !== null && line.dataset.name !== name);
    }
  };
  const entry = ({ name, color }) => {
    const listeners = { mouseenter: (event) => pickOut(event, name), mouseleave: (event) => pickOut(event, null) };
    return el("span", listeners, nameTag(name, color));
  };
  return el("div.key", {}, entries.map(entry));
}

/** Round values that span `low` to `high`, the smallest of `steps` apart that makes few enough. */
function ticks(low, high, steps) {
  const span = high - low;
  const step = steps.find((each) => span / each <= MAX_TICK_INTERVALS) ?? span;
  const first = Math.floor(low / step + ROUNDING_ERROR);
  const last = Math.ceil(high / step - ROUNDING_ERROR);
  return Array.from({ length: last - first + 1 }, (_, index) => (first + index) * step);
}

function valueTicks(lines, wholeNumbers) {
  const values = lines.flatMap((line) => line.points.map(([, value]) => value));
  const least = values.reduce((a, b) => Math.min(a, b));
  const most = values.reduce((a, b) => Math.max(a, b));
  const steps = wholeNumbers ? VALUE_STEPS.filter((step) => step >= 1) : VALUE_STEPS;
  return ticks(least, most > least ? most : least + 1, steps);
}

/** `lines` have a name, a colour and points of [ms, value]. A `stepped` line holds a whole number until its next. */
function lineChart(lines, lengthMs, { width = 1090, height = 280, stepped = false } = {}) {
  const levels = valueTicks(lines, stepped);
  const times = ticks(0, lengthMs || 1, TIME_STEPS_MS).filter((ms) => ms <= lengthMs);
  const { left, top } = CHART_MARGINS;
  const right = width - CHART_MARGINS.right;
  const bottom = height - CHART_MARGINS.bottom;
  const x = (ms) => left + (right - left) * clamp(ms / (lengthMs || 1), 0, 1);
  const y = (value) => bottom - ((bottom - top) * (value - levels[0])) / (levels.at(-1) - levels[0]);

  const rule = (level) => {
    const label = { x: left - LABEL_OFFSETS.valueLeft, y: y(level) + LABEL_OFFSETS.valueDown, "text-anchor": "end" };
    return [
      svg("line", { class: "rule", x1: left, x2: right, y1: y(level), y2: y(level) }),
      svg("text", label, figure(level)),
    ];
  };
  const timeLabel = (ms) =>
    svg("text", { x: x(ms), y: height - LABEL_OFFSETS.timeUp, "text-anchor": "middle" }, clock(ms));
  const segment = ([ms, value], index) => {
    const across = x(ms).toFixed(1);
    const down = y(value).toFixed(1);
    if (index === 0) return `M${across} ${down}`;
    return stepped ? `H${across}V${down}` : `L${across} ${down}`;
  };
  const curve = ({ name, color, points }) => {
    const [, lastValue] = points.at(-1);
    const outline = `${points.map(segment).join("")}H${right}`;
    const tooltip = svg("title", {}, `${name}: ${figure(lastValue)} at the end`);
    return svg("path", { class: "series", "data-name": name, stroke: color, d: outline }, tooltip);
  };

  const names = lines.map((line) => line.name).join(", ");
  const attributes = { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `Over time: ${names}` };
  return svg("svg", attributes, levels.map(rule), times.map(timeLabel), lines.map(curve));
}

/** An estimate as a dot on its interval, on a scale from `least` to `most`. */
function intervalBar({ mean, low, high }, [least, most], color, reference) {
  const place = (value) => 100 * clamp((value - least) / (most - least || 1), 0, 1);
  const mark = (selector, value, style) => el(selector, { style: { left: `${place(value)}%`, ...style } });
  return el("div.interval", {},
    reference !== undefined && mark("span.zero", reference),
    low !== null && mark("span.span", low, { width: `${place(high) - place(low)}%`, background: color }),
    mean !== null && mark("span.dot", mean, { background: color }));
}

/** Stacked bars. `rows` are [label, parts], and each part has a name, a colour and a count. */
function stacks(rows, format = String) {
  const stack = ([label, parts]) => {
    const total = sum(parts.map((part) => part.count));
    const piece = ({ name, color, count }) =>
      el("span", { title: name, style: { flexGrow: count / total, background: color } }, format(count));
    return [el("span", {}, label), el("div.stack", {}, parts.map(piece)), el("span.soft", {}, format(total))];
  };
  return el("div.stacks", {}, rows.map(stack));
}
