// The scores, the kill feed and the chosen player's mind.
"use strict";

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
const barRow = (name, share, text, color, held) => [el(held ? "span.held" : "span", {}, name), meter(share, color), el("span.number", {}, text)];

function showScores(frame, chosenId, isLive) {
  update(byId("teams"), Object.entries(frame.teams).map(([team, score]) => el("span", { style: { color: TEAM_COLORS[team] } }, `${team} ${score}`)));
  const ranked = frame.players.toSorted((a, b) => b.team.localeCompare(a.team) || b.score - a.score || a.id - b.id);
  const row = (player) => el(
    player.alive ? "button.score" : "button.score.dead",
    { "data-player": player.id, "aria-pressed": player.id === chosenId },
    el("span", {}, who(player.name, playerColor(player)), isLive && player.ours && el("span.tag", {}, "ours")),
    el("span.soft", {}, `${player.kills}/${player.deaths}`),
    el("b", {}, String(player.score)),
  );
  update(byId("scores"), el("div.score.head", {}, el("span"), el("span", { title: "Kills and deaths" }, "K/D"), el("span", {}, "Score")), ranked.map(row));
}

function showFeed(frame) {
  const name = ([id, text]) => el("bdi", { style: { color: playerColor(frame.players.find((each) => each.id === id) ?? { id }) } }, text);
  const words = (line) => {
    if (line.flag) return [el("span", { style: { color: TEAM_COLORS[line.flag] } }, `${line.flag} flag ${line.action}${line.actor ? " by" : ""}`), line.actor && name(line.actor)];
    if (!line.actor) return [name(line.victim), el("span.soft", {}, `died: ${line.cause}`)];
    return [name(line.actor), el("span.soft", {}, `${line.cause} \u203a`), name(line.victim)];
  };
  const lines = frame.feed.toReversed().map((line) => el(
    frame.clock_ms - line.clock_ms > 8000 ? "div.line.old" : "div.line", {}, el("span.soft", {}, clock(line.clock_ms)), words(line),
  ));
  update(byId("feed"), lines.length ? lines : el("p.soft", {}, "Nobody has died yet."));
}

function tableSection([title, rows], held) {
  const numbers = rows.map(([, value]) => value).filter((value) => typeof value === "number");
  const top = Math.max(...numbers.map(Math.abs)) || 1;
  const cells = rows.map(([name, value]) => (typeof value === "string"
    ? [el("span.soft", {}, name), el("span.wide", {}, value)]
    : barRow(name, Math.abs(value) / top, figure(value), value < 0 ? "#ff6b6b" : weaponColor(name), name === held)));
  return section(title, el("div.rows", {}, cells));
}

function planSection(frame) {
  const { mind } = frame;
  const target = frame.players.find((player) => player.id === mind.target);
  const goal = mind.goal && [mind.goal.name || "a place", mind.trip].filter(Boolean).join(", ");
  return section("Doing", el("p.reason", {}, mind.reason || "No reason given"), el("div.rows", {},
    el("span.soft", {}, "Goal"), el("span.wide", {}, goal || "none"),
    el("span.soft", {}, "Aiming at"), el("span.wide", {}, target ? who(target.name, playerColor(target)) : "nobody")));
}

function beliefSection(frame) {
  const rows = frame.mind.beliefs.filter((belief) => belief.enemy).map((belief) => {
    const player = frame.players.find((each) => each.id === belief.id);
    const age = `${belief.how} ${ago(belief.age_ms)}`;
    const state = `about ${belief.health} health${belief.armor ? `, ${belief.armor} armour` : ""}`;
    return player && el("div.belief", {}, who(player.name, playerColor(player)), el("span.soft", {}, ` ${age}`), el("p.soft", {}, state));
  });
  return section("Unseen enemies", rows.length ? rows : el("p.soft", {}, "None that it knows of."));
}

function timerSection(items) {
  const rows = items.filter((item) => isMajor(item) && "back_s" in item).sort((a, b) => a.back_s - b.back_s).slice(0, 6);
  const cells = rows.map((item) => barRow(spaced(item.name), 1 - item.back_s / item.of_s, `${item.timed ? "" : "~"}${item.back_s} s`, itemColor(item)));
  return rows.length > 0 && section("Items due back", el("div.rows", {}, cells));
}

function showMind(frame, chosenId, isLive) {
  const { mind } = frame;
  const player = frame.players.find((each) => each.id === chosenId);
  if (!player) return update(byId("mind"), el("p.soft", {}, "Choose a player in the scores, or on the map."));
  const title = el("h3", {}, who(player.name, playerColor(player)));
  if (chosenId !== frame.me) {
    const state = !player.alive ? "Dead." : player.at ? `Holds the ${player.weapon || "nothing"}.` : "Out of sight.";
    const why = isLive ? "Only our own bots show what they know." : "A recording holds only what its own player knew.";
    return update(byId("mind"), el("section", {}, title, el("p", {}, state), el("p.soft", {}, why)));
  }
  const ammo = new Map(Object.entries(mind.ammo)).get(mind.weapon);
  update(byId("mind"),
    el("section", {}, title, el("p.soft", {}, mind.brain ? `Brain: ${mind.brain}` : "Add --brain to see what a brain would do here.")),
    el("div.rows", {},
      barRow("Health", mind.health / 200, String(mind.health), mind.health < 40 ? "#ff6b6b" : "#7fe08a"),
      barRow("Armour", mind.armor / 200, String(mind.armor), "#ffd75e"),
      el("span", {}, "Weapon"), el("span", { style: { color: weaponColor(mind.weapon) } }, player.alive ? mind.weapon : "none"),
      el("span.number", {}, player.alive && ammo < 999 && String(ammo))),
    mind.brain && planSection(frame),
    mind.tables.map((table) => tableSection(table, mind.weapon)),
    beliefSection(frame),
    timerSection(mind.items));
}
