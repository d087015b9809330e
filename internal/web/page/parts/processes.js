// Trees of processes, and the question that comes before any of them is ended.

/** @import { Process, Victim } from "../api.js" */
/** @import { Child } from "../core/dom.js" */
import * as api from "../api.js";
import { h } from "../core/dom.js";
import { age, bytes, dotted, heldBy, holding, percent, ports } from "../core/format.js";
import { N, t } from "../core/lang.js";
import { confirm } from "./dialog.js";
import { attempt, toast } from "./toasts.js";
import { notice, tag } from "./widgets.js";

/** @param {Process[]} processes Parents before their children. @param {(process: Process) => Child} [action] */
export function processTree(processes, action) {
  /** @type {Map<string, number>} */
  const depths = new Map();
  return h("ul.rows.processes", null, processes.map((p) => {
    const depth = (depths.get(`${p.host} ${p.ppid}`) ?? -1) + 1;
    depths.set(`${p.host} ${p.pid}`, depth);
    return h("li", { key: `${p.host} ${p.pid} ${p.start}`, class: depth > 0 && "child", css: { "--depth": Math.min(depth, 6) } },
      h(".grow", null, h("code", null, p.defunct ? t("{0} (defunct)", p.command) : p.command),
        h("small", null, dotted(p.host, t("pid {0}", p.pid), age(p.started_at), p.cpu_percent !== null && `cpu ${percent(p.cpu_percent)}`, bytes(p.rss_bytes), p.evidence))),
      tag(ports(p.ports), "accent"), action?.(p));
  }));
}

/** @param {Process[]} processes Parents before their children. @param {Process} root */
export function subtree(processes, root) {
  const pids = new Set([root.pid]);
  return processes.filter((p) => p === root || (pids.has(p.ppid) && pids.add(p.pid)));
}

/** @param {Victim[]} victims */
async function kill(victims) {
  const { exited, survived, spared, problem, freed_bytes, freed_ports } = await api.kill(victims);
  const trouble = [problem, ...survived.map((p) => t("Still running: {0}.", p.command)), ...spared.map((p) => t("Spared {0}: {1}.", p.command, p.why))].filter(Boolean);
  if (trouble.length > 0) toast(trouble.join(" "), true);
  if (exited.length > 0) return N(exited.length, "Ended {0} process and freed {1}.", "Ended {0} processes and freed {1}.", holding(freed_bytes, freed_ports));
  return trouble.length > 0 ? "" : t("Nothing was left to end.");
}

/** The trees are fixed here: one that appears while the question is open is not taken. @param {Victim[]} victims @param {Process[]} processes @param {string | null} [doubt] */
export function askToKill(victims, processes, doubt) {
  const count = processes.length;
  confirm(N(count, "End {0} process?", "End {0} processes?"),
    [h("p.muted", null, t("This frees {0}, and cannot be undone.", heldBy(processes))), doubt && notice("caution", t("It may still be wanted: {0}", doubt)), processTree(processes)],
    N(count, "End {0} process", "End {0} processes"), () => attempt("kill", () => kill(victims)));
}
