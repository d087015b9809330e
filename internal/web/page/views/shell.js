// What surrounds every view: the navigation, the machine's figures, and the state of the connection.

/** @import { Board } from "../api.js" */
/** @import { Child } from "../core/dom.js" */
/** @import { Icon } from "../parts/icons.js" */
import { h } from "../core/dom.js";
import { clock, spent } from "../core/format.js";
import { N, T, t } from "../core/lang.js";
import { link, route } from "../core/route.js";
import { waits } from "../core/sessions.js";
import { state } from "../core/state.js";
import { dialog } from "../parts/dialog.js";
import { icon } from "../parts/icons.js";
import { fullestLimits, gauge, useSpending } from "../parts/limits.js";
import { toasts } from "../parts/toasts.js";
import { badge, button, tag } from "../parts/widgets.js";
import { boardView } from "./board.js";
import { leftoversView } from "./leftovers.js";
import { sessionView } from "./session.js";
import { openSettings } from "./settings.js";
import { signInView } from "./signin.js";
import { startButton } from "./start.js";
import { terminalsView } from "./terminals.js";
import { usageView } from "./usage.js";

/** @type {Map<string, (board: Board, path: string[]) => Child>} */
const views = new Map([["", boardView], ["session", sessionView], ["terminals", (_, path) => terminalsView(path)], ["leftovers", leftoversView], ["usage", usageView]]);

/** @param {string} current */
function navigation(current) {
  /** @param {string} name @param {Icon} picture @param {string} label @param {number} [count] */
  const item = (name, picture, label, count) =>
    h("a", { href: link(name), "aria-current": name === current ? "page" : null }, icon(picture), h("span", null, label), !!count && h("span.count", { class: name === "" && "urgent" }, count));
  return h("nav.navigation", { "aria-label": "flocktop" },
    item("", "inbox", t("Inbox"), waits().length),
    item("terminals", "terminal", t("Terminals")),
    item("leftovers", "sweep", t("Leftovers"), state.board?.leftovers?.filter((one) => !one.kept).length),
    item("usage", "chart", t("Usage")));
}

/** @param {Board} board */
function vitals({ limits, load }) {
  const spending = useSpending().value;
  return h("aside.vitals", { "aria-label": t("Usage") },
    spending?.unread_bytes === 0 && h("a.figure", { href: link("usage") }, h("span", null, T("today")), h("b", null, spent(spending.today)), h("small", null, t("{0}/h", spent(spending.last_hour)))),
    fullestLimits(limits ?? []).map((limit) => gauge(`${limit.agent} ${limit.window}`, limit.used_percent)),
    typeof load?.cpu_percent === "number" && gauge("CPU", load.cpu_percent),
    !!load?.memory_total && gauge(T("memory"), (100 * load.memory_used) / load.memory_total));
}

const connection = () =>
  h(".connection", null,
    state.status === "live" ? badge({ shape: "dot", word: t("live"), tone: "busy" }) : badge({ shape: "ring", word: t("offline"), tone: "caution" }),
    tag(state.about?.demo && t("demo"), "accent"), tag(state.about?.read_only && t("read-only")), tag(state.board?.quiet && t("quiet")));

/** @returns {Child[]} */
export function shell() {
  const { board, status } = state;
  if (status === "signed-out") return [signInView()];
  const [asked = "", ...path] = route();
  const name = views.has(asked) ? asked : "";
  const view = name === "session" ? `session ${path[0]}` : name;
  const waiting = waits().length;
  return [
    h(".app", { class: `in-${name || "board"} is-${status}` },
      h("a.brand", { href: link() }, h("img", { src: "icon.svg", alt: "", width: 26, height: 26 }), "flocktop"),
      h(".start", null, startButton("primary compact")),
      navigation(name === "session" ? "" : name),
      board && vitals(board),
      h(".status", null, connection(), button(t("Settings"), { class: "quiet bare", onclick: openSettings }, "settings")),
      h(".stale", { role: "alert" }, status === "stale" && h("p", null, icon("warning"), h("b", null, t("Reconnecting…")),
        board && t("This is the board as of {0}. Actions are off until it is live.", clock(board.generated_at)))),
      h("main", { key: view, "data-view": view, tabindex: -1 }, board && state.about ? views.get(name)?.(board, path) : h("p.empty.loading", null, t("Looking for sessions…")))),
    h("p.unseen", { role: "status" }, waiting > 0 && N(waiting, "{0} session is waiting for you", "{0} sessions are waiting for you")),
    toasts(),
    dialog(),
  ];
}
