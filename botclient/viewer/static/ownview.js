// What the bot itself sees: the solid map in shades, and the things that it has noticed.
"use strict";

// By label: the void, the map, enemy, team-mate, missile, health, armour, weapon, ammunition, and any other item.
const LABEL_COLORS = [
  [11, 15, 22], [0, 0, 0], [255, 90, 80], [90, 169, 255], [255, 170, 40],
  [127, 224, 138], [255, 215, 94], [200, 140, 255], [184, 150, 110], [224, 139, 255],
];
const MAP_TINT = [215, 228, 255];

function drawOwnView(canvas, view) {
  canvas.parentElement.hidden = !view || byId("eyes").getAttribute("aria-pressed") !== "true";
  if (canvas.parentElement.hidden) return;
  const pixels = atob(view.pixels);
  const image = new ImageData(view.width, pixels.length / view.width);
  const shades = Array.from({ length: view.shades }, (_, shade) => MAP_TINT.map((part) => (part * shade) / view.shades));
  const palette = [...shades, ...LABEL_COLORS].map((color) => [...color, OPAQUE]);
  for (let index = 0; index < pixels.length; index++) image.data.set(palette[pixels.charCodeAt(index)], 4 * index);
  Object.assign(canvas, { width: image.width, height: image.height });
  canvas.getContext("2d").putImageData(image, 0, 0);
}
