// The scores, the kill feed and what the chosen player knows.
"use strict";

const OLD_NEWS_MS = 8000;
const MAX_TIMERS = 6;
const FULL_BAR = 200; // of health or armour
const LOW_HEALTH = 40;
const UNLIMITED_AMMO = 999;

const byId = (id) => document.getElementById(id);

/** Make a node's children like these, touching only what differs, so that focus and clicks survive. */
function update(parent, ...children) {
  const wanted = el("div", {}, children).childNodes;
  const patch = (node, nodes) => {
    while (node.childNodes.length > nodes.length) node.lastChild.remove();
    nodes.forEach((next, index) => {
      const old = node.childNodes[index];
      if (!old) node.append(next);
      else if (old.cloneNode().isEqualNode(next.cloneNode())) patch(old, [...next.childNodes]);
      else old.replaceWith(next);
    });
  };
  patch(parent, [...wanted]);
}

const section = (title, ...children) => el("section", {}, el("h2", {}, title), children);
const playerTag = (player) => nameTag(player.name, playerColor(player));
const textRow = (name, text) => [el("span.soft", {}, name), el("span.wide", {}, text)];

function barRow(name, { share, text, color, held }) {
  return [el(held ? "span.held" : "span", {}, name), meter(share, color), el("span.number", {}, text)];
}

function showScores(frame, chosenId, isLive) {
  const teamScore = ([team, score]) => el("span", { style: { color: TEAM_COLORS[team] } }, `${team} ${score}`);
  update(byId("teams"), Object.entries(frame.teams).map(teamScore));

  const ranked = frame.players.toSorted((a, b) => b.team.localeCompare(a.team) || b.score - a.score || a.id - b.id);
  const headings = [el("span"), el("span", { title: "Kills and deaths" }, "K/D"), el("span", {}, "Score")];
  const row = (player) => el(
    player.alive ? "button.score" : "button.score.dead",
    { "data-player": player.id, "aria-pressed": player.id === chosenId },
    el("span", {}, playerTag(player), isLive && player.ours && el("span.tag", {}, "ours")),
    el("span.soft", {}, `${player.kills}/${player.deaths}`),
    el("b", {}, String(player.score)),
  );
  update(byId("scores"), el("div.score.head", {}, headings), ranked.map(row));
}

function feedWords(line, frame) {
  const name = ([id, text]) => {
    const player = playerIn(frame, id) ?? { id }; // it may have left
    return el("bdi", { style: { color: playerColor(player) } }, text);
  };
  if (line.scored) return el("span", { style: { color: TEAM_COLORS[line.scored] } }, `${line.scored} scores ${line.points}`);
  if (line.flag) {
    const style = { color: TEAM_COLORS[line.flag] };
    const news = `${line.flag in TEAM_COLORS ? line.flag : "the"} flag ${line.action}`;
    return line.actor ? [el("span", { style }, `${news} by`), name(line.actor)] : el("span", { style }, news);
  }
  if (!line.actor) return [name(line.victim), el("span.soft", {}, `died: ${line.cause}`)];
  return [name(line.actor), el("span.soft", {}, `${line.cause} \u203a`), name(line.victim)];
}

function showFeed(frame) {
  const lines = frame.feed.toReversed().map((line) => {
    const isOld = frame.clock_ms - line.clock_ms > OLD_NEWS_MS;
    const time = el("span.soft", {}, clock(line.clock_ms));
    return el(isOld ? "div.line.old" : "div.line", {}, time, feedWords(line, frame));
  });
  update(byId("feed"), lines.length ? lines : el("p.soft", {}, "Nobody has died yet."));
}

function tableSection([title, rows], heldWeapon) {
  const numbers = rows.map(([, value]) => value).filter((value) => typeof value === "number");
  const largest = Math.max(...numbers.map(Math.abs)) || 1;
  const row = ([name, value]) => {
    if (typeof value === "string") return textRow(name, value);
    const color = value < 0 ? COLORS.bad : weaponColor(name);
    return barRow(name, { share: Math.abs(value) / largest, text: figure(value), color, held: name === heldWeapon });
  };
  return section(title, el("div.rows", {}, rows.map(row)));
}

function goalText({ goal, trip }) {
  if (!goal) return "none";
  const name = goal.name || "a place";
  return trip ? `${name}, ${trip}` : name;
}

function intentSection(frame) {
  const { mind } = frame;
  const target = playerIn(frame, mind.target);
  const rows = [textRow("Goal", goalText(mind)), textRow("Aiming at", target ? playerTag(target) : "nobody")];
  return section("Doing", el("p.reason", {}, mind.reason || "No reason given"), el("div.rows", {}, rows));
}

function beliefSection(frame) {
  const row = (belief) => {
    const player = playerIn(frame, belief.id);
    if (!player) return null;
    const age = el("span.soft", {}, ` ${belief.how} ${ago(belief.age_ms)}`);
    const armor = belief.armor ? `, ${belief.armor} armour` : "";
    return el("div.belief", {}, playerTag(player), age, el("p.soft", {}, `about ${belief.health} health${armor}`));
  };
  const rows = frame.mind.beliefs.filter((belief) => belief.enemy).map(row);
  return section("Unseen enemies", rows.length ? rows : el("p.soft", {}, "None that it knows of."));
}

function timerSection(items) {
  const due = items.filter((item) => isMajor(item) && isGone(item)).sort((a, b) => a.back_s - b.back_s);
  if (!due.length) return null;
  const row = (item) =>
    barRow(spaced(item.name), { share: shareWaited(item), text: `${countdown(item)} s`, color: itemColor(item) });
  return section("Items due back", el("div.rows", {}, due.slice(0, MAX_TIMERS).map(row)));
}

function stateRows({ health, armor, weapon, ammo }, isAlive) {
  const healthColor = health < LOW_HEALTH ? COLORS.bad : COLORS.health;
  const rounds = new Map(Object.entries(ammo)).get(weapon);
  const showsRounds = isAlive && rounds < UNLIMITED_AMMO;
  return el("div.rows", {},
    barRow("Health", { share: health / FULL_BAR, text: String(health), color: healthColor }),
    barRow("Armour", { share: armor / FULL_BAR, text: String(armor), color: COLORS.armor }),
    el("span", {}, "Weapon"),
    el("span", { style: { color: weaponColor(weapon) } }, isAlive ? weapon : "none"),
    el("span.number", {}, showsRounds && String(rounds)));
}

function outsideState(player) {
  if (!player.alive) return "Dead.";
  if (!player.at) return "Out of sight.";
  return `Holds the ${player.weapon || "nothing"}.`;
}

function playerPanel(frame, chosenId, isLive) {
  const { mind } = frame;
  const player = playerIn(frame, chosenId);
  if (!player) return el("p.soft", {}, "Choose a player in the scores, or on the map.");
  const title = el("h3", {}, playerTag(player));
  if (chosenId !== frame.me) {
    const why = isLive ? "Only our own bots show what they know." : "A recording holds only what its own player knew.";
    return el("section", {}, title, el("p", {}, outsideState(player)), el("p.soft", {}, why));
  }
  const brain = mind.brain ? `Brain: ${mind.brain}` : "Add --brain to see what a brain would do here.";
  return [
    el("section", {}, title, el("p.soft", {}, brain)),
    stateRows(mind, player.alive),
    mind.brain && intentSection(frame),
    mind.tables.map((table) => tableSection(table, mind.weapon)),
    beliefSection(frame),
    timerSection(mind.items),
  ];
}
