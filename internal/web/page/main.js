// Starts the page. core/ has its machinery, parts/ the pieces that views share, and views/ what the address shows.

import * as api from "./api.js";
import { watchingAim } from "./core/aim.js";
import { patch } from "./core/dom.js";
import { loadLanguage } from "./core/lang.js";
import { announce } from "./core/notifications.js";
import { preferences } from "./core/preferences.js";
import { sweep } from "./core/resource.js";
import { keepingPlace } from "./core/scroll.js";
import { drawWith, redraw, state, update } from "./core/state.js";
import { shell } from "./views/shell.js";

/** Ages are in minutes. */
const tickMs = 15_000;
const retryMs = 1_000;

drawWith(() => {
  document.documentElement.dataset.theme = preferences.theme;
  watchingAim(() => keepingPlace(() => patch(shell())));
  sweep();
});

/** The server may have been started again with other flags, so each connection asks. */
async function introduce() {
  try {
    const about = await api.about();
    await loadLanguage(about.language);
    update(state, { about });
  } catch {
    if (state.status === "live") setTimeout(introduce, retryMs);
  }
}

api.subscribe(
  (board) => {
    update(state, { board });
    announce();
  },
  (status) => {
    update(state, status === "signed-out" ? { status, board: null } : { status });
    announce();
    if (status === "live") introduce();
    if (status === "signed-out") loadLanguage("en").catch(() => {}); // English does if the server keeps its words to itself.
  },
);

addEventListener("hashchange", redraw);
setInterval(redraw, tickMs);

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || (event.target instanceof Element && event.target.closest("input, textarea, select, dialog"))) return;
  const target = document.getElementById({ "/": "filter", m: "message", Escape: "back" }[event.key] ?? "");
  if (!target) return;
  event.preventDefault();
  if (event.key === "Escape") target.click();
  else target.focus();
});
