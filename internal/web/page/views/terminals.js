// Every tmux server, down to its panes, and a live view of the chosen one.

/** @import { Pane, TerminalServer } from "../api.js" */
import * as api from "../api.js";
import { h } from "../core/dom.js";
import { dotted, folder } from "../core/format.js";
import { T, t } from "../core/lang.js";
import { use } from "../core/resource.js";
import { link } from "../core/route.js";
import { hostOf, lookOf } from "../core/sessions.js";
import { canAct, state, writable } from "../core/state.js";
import { arrived } from "../parts/actions.js";
import { icon } from "../parts/icons.js";
import { liveScreen } from "../parts/screen.js";
import { attempt } from "../parts/toasts.js";
import { badge, button, empty, loaded, notice, pageHeading, tag } from "../parts/widgets.js";

/** @param {Pane} pane */
const nameOf = ({ agent, command, location }) => agent?.name ?? agent?.title ?? agent?.agent ?? command ?? location;

/** @param {TerminalServer} server @param {Pane | undefined} chosen */
const serverTree = (server, chosen) =>
  h("section.panel", { key: server.host + server.socket },
    h("h2", null, dotted(hostOf(server), server.kind, server.name)),
    server.problem && notice("danger", server.problem),
    server.sessions?.map(({ name, attached, windows }) => [
      h("h3", null, icon("terminal"), h("span.clip", null, name), tag(attached && t("attached"))),
      h("ul.panes", null, windows.flatMap((window) => window.panes.map((pane) =>
        h("li", { key: pane.id }, h("a", { href: link("terminals", pane.id), "aria-current": pane === chosen ? "true" : null },
          h(".grow", null, h("p.clip", null, nameOf(pane)), h("small.clip", null, dotted(`${window.index}.${pane.index} ${window.name}`, folder(pane.cwd)))),
          pane.agent ? badge(lookOf(state.board?.sessions.find(({ id }) => id === pane.agent?.id) ?? pane.agent)) : tag(pane.dead && t("exited"))))))),
    ]));

/** @param {Pane} pane */
const preview = (pane) =>
  h("section.preview", null,
    h("header.buttons", null,
      h("a.button.quiet.bare.narrow-only", { href: link("terminals") }, icon("back"), h("span", null, T("back"))),
      h(".grow", null, h("h2.clip", null, nameOf(pane)), h("small.clip", null, dotted(pane.location, `${pane.width}×${pane.height}`, pane.pid > 0 && t("pid {0}", pane.pid)))),
      pane.agent && h("a.button", { href: link("session", pane.agent.id) }, t("Session")),
      writable() && button(t("Go there"), { class: "compact", disabled: !canAct(), onclick: () => attempt("jump", () => api.jumpToPane(pane.id).then(arrived)) }, "jump")),
    liveScreen(pane.id, api.paneScreen));

/** @param {string[]} path */
export const terminalsView = ([paneId]) => [
  pageHeading(t("Terminals")),
  loaded(use(["terminals"], api.terminals, 2_000), (servers) => {
    if (servers.length === 0) return empty("terminal", t("No tmux server is running"), t("Start one, and its panes appear here by themselves."));
    const panes = servers.flatMap((server) => server.sessions ?? []).flatMap((session) => session.windows).flatMap((window) => window.panes);
    const named = panes.find((pane) => pane.id === paneId);
    const chosen = named ?? panes.at(0);
    return h(".terminals", { class: named && "chosen" }, h(".stack", null, servers.map((server) => serverTree(server, chosen))), chosen && preview(chosen));
  }),
];
