// What the viewer and the report share. Text enters a page only as text nodes, never as markup.
"use strict";

const PALETTE = ["#ffc94d", "#4fd1e8", "#ff7ab6", "#8be36b", "#b79bff", "#ff9457", "#6fa8ff", "#f1f1f1",
  "#3fd9a4", "#ff6b6b", "#d3d957", "#d98cf0", "#c9a27e", "#8fa3bd"];
const TEAM_COLORS = { red: "#ff6b6b", blue: "#5aa9ff" };
const WEAPON_COLORS = new Map(Object.entries({
  gauntlet: "#7fd6ff", machinegun: "#f2e35c", shotgun: "#ffa94d", grenade: "#5fc15f", rocket: "#ff6048",
  lightning: "#f4f6d8", railgun: "#4dffa6", plasma: "#d67bff", bfg: "#5b8cff",
}));
const COLORS = {
  ink: "#0b0f16", text: "#e6ebf3", soft: "#95a2b8", white: "#fff", bad: "#ff6b6b",
  health: "#7fe08a", armor: "#ffd75e", powerup: "#e08bff", otherWeapon: "#b8c2d4",
};
const SECOND_MS = 1000;
const JUST_NOW_MS = 500;

const paletteColor = (index) => PALETTE[Math.abs(index) % PALETTE.length];
const weaponColor = (name) => WEAPON_COLORS.get(name) ?? COLORS.otherWeapon;
const spaced = (name) => name.replaceAll("_", " ");
const clamp = (value, low, high) => Math.min(high, Math.max(low, value));
const sum = (values) => values.reduce((total, value) => total + value, 0);

/** Three significant digits, or six for a number that three would put in exponent form. */
function figure(value) {
  const digits = Math.abs(value) >= 1000 ? 6 : 3;
  return String(Number(value.toPrecision(digits)));
}

function clock(ms) {
  const seconds = Math.max(0, Math.floor(ms / SECOND_MS));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

const ago = (ms) => (ms < JUST_NOW_MS ? "just now" : `${Math.round(ms / SECOND_MS)} s ago`);

/** Give a node its style, attributes, listeners and children. */

function fill(node, { style, ...attributes }, children) {
  Object.assign(node.style, style);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

/** el("div.card", {title, style, click}, ...children). Children that are false or null are left out. */
function el(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.className = classes.join(" ");
  return fill(node, attributes, children);
}

/** A name, after a dot of its colour. */
function nameTag(name, color) {
  return el("span.who", {}, el("span.dot", { style: { background: color } }), el("bdi", {}, name));
}

function meter(share, color = "") {
  return el("div.meter", {}, el("div", { style: { width: `${100 * clamp(share, 0, 1)}%`, background: color } }));
}
