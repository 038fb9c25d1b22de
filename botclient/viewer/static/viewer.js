// The live page: its controls, and the loop that draws.
"use strict";

const DRAW_INTERVAL_MS = 30; // the bots may share this machine
const PANEL_INTERVAL_MS = 150;
const FOLLOWING_ZOOM = 2;
const WHEEL_ZOOM = 1.15;

function noticeFor(plan) {
  if (!plan) return "Drawing the map\u2026";
  return plan.from_footsteps ? "With no geometry to draw, this is the ground where players can be found." : "";
}

class App {
  constructor(source) {
    this.source = source;
    this.scene = new Scene(byId("picture"));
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
    const toggle = (button, apply) => {
      button.addEventListener("click", () => {
        const isOn = button.getAttribute("aria-pressed") !== "true";
        button.setAttribute("aria-pressed", isOn);
        apply(isOn);
      });
    };
    for (const name of Object.keys(scene.layers)) {
      const button = el("button", { "aria-pressed": true }, name);
      byId("layers").append(button);
      toggle(button, (isOn) => (scene.layers[name] = isOn));
    }
    toggle(byId("follow"), (isOn) => {
      scene.follows = isOn;
      if (isOn) scene.zoom = Math.max(FOLLOWING_ZOOM, scene.zoom);
    });
    toggle(byId("eyes"), () => {});
    byId("fit").onclick = () => {
      this.stopFollowing();
      scene.fit();
    };
    byId("floors").onchange = ({ target }) => (scene.floors = target.value);
    // A row may be replaced between a press and its release, so the press counts; a click is for the keyboard.
    const chooseRow = ({ target }) => {
      const row = target.closest("[data-player]");
      if (row) this.choose(Number(row.dataset.player));
    };
    byId("scores").addEventListener("pointerdown", chooseRow);
    byId("scores").addEventListener("click", (event) => {
      const isByKeyboard = event.detail === 0;
      if (isByKeyboard) chooseRow(event);
    });
    for (const type of ["click", "change", "resize", "wheel", "pointerdown"]) {
      addEventListener(type, () => this.changes++);
    }
  }

  stopFollowing() {
    this.scene.follows = false;
    byId("follow").setAttribute("aria-pressed", false);
  }

  wireMap() {
    const { scene } = this;
    const pixelOf = (event) => [event.offsetX, event.offsetY];
    const zoom = (event) => {
      event.preventDefault();
      scene.zoomAt(pixelOf(event), event.deltaY < 0 ? WHEEL_ZOOM : 1 / WHEEL_ZOOM);
    };
    scene.canvas.addEventListener("wheel", zoom, { passive: false });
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
    const status = this.source.held ? "Paused" : this.source.status;
    update(byId("status"), status);
    byId("status").classList.toggle("live", status === "Live");
    const moment = this.source.moment(now);
    if (!moment) return;
    const { frame, past } = moment;
    const plan = this.planOf(frame);
    const chosen = this.chosen ?? frame.me;
    const key = `${moment.key} ${this.changes}`; // while it stays the same, so does the picture
    if (key !== this.drawnKey) {
      this.scene.draw(frame, past, plan, chosen);
      drawOwnView(byId("own").firstChild, chosen === frame.me && frame.mind?.own_view);
    }
    this.drawnKey = key;
    if (key !== this.listedKey && now - this.listedMs >= PANEL_INTERVAL_MS) {
      this.listedKey = key;
      this.listedMs = now;
      this.updatePanels(frame, plan, chosen);
    }
  }

  updatePanels(frame, plan, chosen) {
    document.title = `${frame.map} - botclient`;
    update(byId("map"), frame.map);
    update(byId("mode"), frame.mode_name);
    update(byId("clock"), clock(frame.clock_ms));
    update(byId("notice"), noticeFor(plan));
    showScores(frame, chosen, this.source.isLive);
    showFeed(frame);
    update(byId("mind"), playerPanel(frame, chosen, this.source.isLive));
  }
}

let app;
drawLegend(document.querySelector("#legend canvas"));
load("contents").then((contents) => {
  if (contents) app = new App(contents.live ? new LiveSource() : new ReplaySource(contents));
  else update(byId("notice"), "botclient has stopped. Start it again with --watch, and reload this page.");
});
