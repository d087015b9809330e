// The icons, each one stroke on a grid of 24.

import { h } from "../core/dom.js";

const ring = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18";
const disc = "M12 6a6 6 0 1 0 0 12 6 6 0 0 0 0-12";

const paths = {
  back: "m14 6-6 6 6 6",
  chart: "M5 20v-7m7 7V4m7 16V9",
  check: "m5 12.5 4.5 4.5L19 7.5",
  close: "m6.5 6.5 11 11m0-11-11 11",
  diamond: "m12 5 7 7-7 7-7-7z",
  dot: disc,
  down: "M12 5v14m-6-6 6 6 6-6",
  edit: "M4 20h4L19 9l-4-4L4 16zm9-13 4 4",
  eye: "M3 12c4-8 14-8 18 0-4 8-14 8-18 0m9-2a2 2 0 1 0 0 4 2 2 0 0 0 0-4",
  hide: "M3 12c4-8 14-8 18 0-4 8-14 8-18 0m2 8L19 4",
  inbox: "m3 13 3-8h12l3 8v6H3zm0 0h5l1.5 3h5l1.5-3h5",
  jump: "M14 4h6v6m0-6-9 9m7 1v6H4V6h6",
  lock: "M5 11h14v9H5zm3 0V8a4 4 0 0 1 8 0v3",
  pause: "M9 6v12m6-12v12",
  play: "m8 5 11 7-11 7z",
  plus: "M12 5v14m-7-7h14",
  power: "M12 3v9M7 6.5a8 8 0 1 0 10 0",
  question: "M8.5 9a3.5 3.5 0 1 1 5 3.2c-1 .5-1.5 1-1.5 2.3m0 4v.1",
  retry: "M20 12a8 8 0 1 1-3-6.2L20 8m0-5v5h-5",
  ring: disc,
  search: "M11 4a7 7 0 1 0 0 14 7 7 0 0 0 0-14m5 12 4 4",
  send: "M12 19V5m-6 6 6-6 6 6",
  settings: "M4 7h9m4 0h3M4 17h3m4 0h9M15 5a2 2 0 1 0 0 4 2 2 0 0 0 0-4M9 15a2 2 0 1 0 0 4 2 2 0 0 0 0-4",
  sort: "M8 19V5M4 9l4-4 4 4m4-4v14m-4-4 4 4 4-4",
  speech: "M4 5h16v11h-9l-4 4v-4H4z",
  square: "M8 8h8v8H8z",
  sweep: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13m-8 4v5m4-5v5",
  terminal: "M3 5h18v14H3zm4 4.5 3 2.5-3 2.5m6 .5h4",
  tick: `${ring}m-4 9.3 2.7 2.7L16 9.5`,
  tree: "M4 3h8v5H4zm4 5v10h5m-5-6h5m0-1.5h7v3h-7zm0 6h7v3h-7z",
  warning: "M12 4 2.5 20h19zm0 6v4m0 3v.1",
};

/** @typedef {keyof typeof paths} Icon */

/** @param {Icon} name */
export const icon = (name) => h(`svg.icon.icon-${name}`, { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: paths[name] }));
