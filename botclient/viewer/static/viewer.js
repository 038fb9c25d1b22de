// The live page: its controls, and the loop that draws.
"use strict";

const DRAW_INTERVAL_MS = 30; // the bots may share this machine
const PANEL_INTERVAL_MS = 150;

class App {
  constructor(source) {
    this.source = source;
    this.scene = new Scene(byId("stage"));
    this.plans = new Map();
    this.chosen = null; // until the user chooses, the first bot or the recorded player
    this.drawnMs = this.listedMs = this.changes = 0;
    this.wireControls();
    this.wireMap();
    requestAnimationFrame((now) => this.tick(now));
  }

  choose(playerId) {
    this.chosen = playerId;
    this.source.choose(playerId);
  }

  wireControls() {
    const { scene } = this;
    const toggle = (button, apply) => button.addEventListener("click", () => {
      button.setAttribute("aria-pressed", button.getAttribute("aria-pressed") !== "true");
      apply(button.getAttribute("aria-pressed") === "true");
    });
    for (const name of Object.keys(scene.layers)) {
      toggle(byId("layers").appendChild(el("button", { "aria-pressed": true }, name)), (on) => (scene.layers[name] = on));
    }
    toggle(byId("follow"), (on) => Object.assign(scene, { follows: on, zoom: on ? Math.max(2, scene.zoom) : scene.zoom }));
    byId("fit").onclick = () => {
      this.stopFollowing();
      scene.fit();
    };
    byId("floors").onchange = ({ target }) => (scene.floors = target.value);
    // A row may be replaced between a press and its release, so the press counts; a click is for the keyboard.
    for (const type of ["pointerdown", "click"]) {
      byId("scores").addEventListener(type, ({ target, detail }) => {
        const row = target.closest("[data-player]");
        if (row && (type === "pointerdown" || detail === 0)) this.choose(Number(row.dataset.player));
      });
    }
    for (const type of ["click", "change", "resize", "wheel", "pointerdown"]) addEventListener(type, () => this.changes++);
  }

  stopFollowing() {
    this.scene.follows = false;
    byId("follow").setAttribute("aria-pressed", false);
  }

  wireMap() {
    const { scene } = this;
    const pixelOf = (event) => [event.offsetX, event.offsetY];
    scene.canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      scene.zoomAt(pixelOf(event), event.deltaY < 0 ? 1.15 : 1 / 1.15);
    }, { passive: false });
    scene.canvas.onpointerdown = (event) => {
      const playerId = scene.playerAt(pixelOf(event));
      if (playerId !== undefined) this.choose(playerId);
    };
    scene.canvas.onpointermove = (event) => {
      scene.canvas.style.cursor = scene.playerAt(pixelOf(event)) === undefined ? "" : "pointer";
      if (!event.buttons) return;
      this.stopFollowing();
      scene.shift = [scene.shift[0] + event.movementX, scene.shift[1] + event.movementY];
      this.changes++;
    };
  }

  planOf(frame) {
    if (frame.plan && !this.plans.has(frame.plan) && this.source.hasPlan(frame.plan)) {
      this.plans.set(frame.plan, null);
      load(`plan?map=${encodeURIComponent(frame.plan)}`).then((plan) => {
        this.plans.set(frame.plan, plan && new FloorPlan(plan));
        this.changes++;
      });
    }
    return this.plans.get(frame.plan);
  }

  tick(now) {
    requestAnimationFrame((next) => this.tick(next));
    if (now - this.drawnMs < DRAW_INTERVAL_MS) return;
    this.drawnMs = now;
    update(byId("status"), this.source.status);
    byId("status").classList.toggle("live", this.source.status === "Live");
    const moment = this.source.moment(now);
    if (!moment) return;
    const { frame, past } = moment;
    const [plan, chosen, key] = [this.planOf(frame), this.chosen ?? frame.me, `${moment.key} ${this.changes}`];
    if (key !== this.drawnKey) this.scene.draw(frame, past, plan, chosen);
    this.drawnKey = key;
    if (key !== this.listedKey && now - this.listedMs >= PANEL_INTERVAL_MS) {
      [this.listedKey, this.listedMs] = [key, now];
      this.list(frame, plan, chosen);
    }
  }

  list(frame, plan, chosen) {
    document.title = `${frame.map} - botclient`;
    update(byId("map"), frame.map);
    update(byId("mode"), MODE_NAMES[frame.mode]);
    update(byId("clock"), clock(frame.clock_ms));
    update(byId("notice"), !plan ? "Drawing the map\u2026" : plan.from_footsteps && "With no geometry to draw, this is the ground where players can be found.");
    showScores(frame, chosen, this.source.isLive);
    showFeed(frame);
    showMind(frame, chosen, this.source.isLive);
  }
}

let app;
drawLegend(document.querySelector("#legend canvas"));
load("contents").then((contents) => {
  if (contents) app = new App(contents.live ? new LiveSource() : new ReplaySource(contents));
  else update(byId("notice"), "botclient has stopped. Start it again with --watch, and reload this page.");
});
