import { svg } from "../lib/dom.js";

const CIRCLE = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18";
const OUTLINES = {
  pulse: "M3 12h4l3-7 4 14 3-7h4",
  search: "M11 4a7 7 0 1 0 0 14 7 7 0 0 0 0-14M16 16l5 5",
  commit: "M12 8a4 4 0 1 0 0 8 4 4 0 0 0 0-8M2 12h6M16 12h6",
  difference: "M12 4v10M7 9h10M7 19h10",
  branch: "M6 3v18M6 15c0-5 12-1 12-7V5M15 8l3-3 3 3",
  shield: "M12 3l8 3v6c0 4-3 8-8 9-5-1-8-5-8-9V6zM9 12l2 2 4-4",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  list: "M9 6h11M9 12h11M9 18h11M4 6h1M4 12h1M4 18h1",
  table: "M4 5h16v14H4zM4 10h16M10 10v9",
  layers: "M12 4l9 5-9 5-9-5zM3 14l9 5 9-5",
  key: "M8 11a4 4 0 1 0 0 8 4 4 0 0 0 0-8M11 12l9-8M16 8l3 3",
  person: "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8M4 21c0-8 16-8 16 0",
  send: "M21 3L3 10l7 4 4 7zM21 3L10 14",
  clock: `${CIRCLE}M12 7v5l3 2`,
  alert: `${CIRCLE}M12 8v5M12 16v.5`,
  theme: `${CIRCLE}v18M12 8l4-4M12 13l7-7M12 18l9-8`,
  leave: "M10 4H5v16h5M10 12h11M17 8l4 4-4 4",
  menu: "M4 7h16M4 12h16M4 17h16",
  chevron: "M7 10l5 5 5-5",
  link: "M10 14l4-4M11 7l2-2a4 4 0 0 1 6 6l-2 2M13 17l-2 2a4 4 0 0 1-6-6l2-2",
};

/** @typedef {keyof typeof OUTLINES} IconName */

/** @param {IconName} name */
export const icon = (name) =>
  svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: OUTLINES[name] }));
