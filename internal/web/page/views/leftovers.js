// What dead sessions left running, with the evidence.

/** @import { Board, Leftover } from "../api.js" */
/** @import { Look } from "../core/sessions.js" */
import * as api from "../api.js";
import { h } from "../core/dom.js";
import { dotted, folder, heldBy } from "../core/format.js";
import { N, T, t } from "../core/lang.js";
import { hostOf } from "../core/sessions.js";
import { canAct, writable } from "../core/state.js";
import { askToKill, processTree } from "../parts/processes.js";
import { attempt, underWay } from "../parts/toasts.js";
import { badge, button, empty, facts, notice, pageHeading } from "../parts/widgets.js";

/** @param {Leftover} leftover @returns {Look} */
function certainty({ kept, certain, stale }) {
  if (stale) return { shape: "question", word: t("stale"), tone: "muted" };
  if (kept) return { shape: "lock", word: t("kept"), tone: "muted" };
  return certain ? { shape: "close", word: t("certain"), tone: "danger" } : { shape: "question", word: t("unsure"), tone: "caution" };
}

/** @param {Leftover} [one] */
const mayKill = (one) => canAct(one) && !underWay("kill");

/** @param {Leftover} one */
function leftoverCard(one) {
  const { host, pid, start, processes, kept } = one;
  const key = `${host} ${pid} ${start}`;
  return h("article.panel.leftover", { key, "aria-label": one.command },
    h("header.buttons", null, h(".grow", null, h("h2.clip", null, one.command), h("small", null, T("holds {0}", heldBy(processes)))), badge(certainty(one))),
    facts([[T("session"), one.title ? dotted(one.title, one.agent) : (one.session ?? one.agent)], [T("host"), hostOf(one)], [T("folder"), folder(one.cwd)], [T("evidence"), one.evidence]]),
    one.doubt && notice("caution", t("It may still be wanted: {0}", one.doubt)),
    processTree(processes),
    writable(one) && h("footer.buttons", null,
      !kept && button(`${N(processes.length, "End {0} process", "End {0} processes")}…`, { class: "danger", disabled: !mayKill(one), onclick: () => askToKill([{ host, pid, start }], processes, one.doubt) }),
      button(kept ? T("offer it again") : T("keep"), { disabled: !canAct(one), onclick: () => attempt(key, () => api.keep(one, !kept)) })));
}

/** @param {Board} board */
export function leftoversView({ leftovers }) {
  const certain = leftovers?.filter((one) => one.certain && !one.stale && !one.read_only) ?? [];
  const killCertain = () => askToKill(certain.map(({ host, pid, start }) => ({ host, pid, start, certain: true })), certain.flatMap((one) => one.processes));
  return [
    pageHeading(t("Leftovers"), h("span.grow"), writable() && certain.length > 0 && button(`${T("end all certain")}…`, { class: "danger", disabled: !mayKill(), onclick: killCertain }, "sweep")),
    leftovers === null ? empty("warning", t("Leftovers are not known"), t("The processes have not been read.")) :
      leftovers.length === 0 ? empty("tick", t("No leftovers"), t("What a dead session leaves running appears here.")) : h(".leftovers", null, leftovers.map(leftoverCard)),
  ];
}
