// What a session has done: its final answer, its to-do list and the files that it changed.

/** @import { FileChange, TodoItem } from "../api.js" */
/** @import { Opened } from "./session.js" */
import * as api from "../api.js";
import { h } from "../core/dom.js";
import { folder } from "../core/format.js";
import { t, term } from "../core/lang.js";
import { use } from "../core/resource.js";
import { icon } from "../parts/icons.js";
import { prose } from "../parts/prose.js";
import { loaded, panel, tag } from "../parts/widgets.js";

const everyMs = 5_000;

/** @param {TodoItem} item */
function todoItem({ text, status }) {
  const [shape, word] = /** @type {const} */ ({ completed: ["tick", t("done")], in_progress: ["dot", t("working")], pending: ["ring", t("To do")] })[status];
  return h("li", { class: `is-${status}` }, icon(shape), h("span.unseen", null, word), h("span.grow.said", null, text));
}

/** @param {FileChange} file @param {string | null} cwd */
const fileRow = ({ path, change, lines_added, lines_removed }, cwd) =>
  h("li", { key: path }, h("code.grow", null, cwd && path.startsWith(`${cwd}/`) ? path.slice(cwd.length + 1) : folder(path)),
    change !== "modified" && tag(term(change), change === "added" ? "busy" : "danger"),
    lines_added > 0 && h("b.toned.busy", null, `+${lines_added}`), lines_removed > 0 && h("b.toned.danger", null, `−${lines_removed}`));

/** @param {Opened} opened */
export function workView({ session, subject, subagent }) {
  const todo = use(["todo", subject], () => api.todo(subject), everyMs, session.todo?.done).value ?? [];
  const over = !subagent && (session.state === "idle" || session.state === "ended") && session.reason !== "interrupted";
  return h(".stack", null,
    over && session.last_reply && panel(t("Final answer"), prose(session.last_reply)),
    todo.length > 0 && panel(t("To-do"), h("ul.todo", null, todo.map(todoItem))),
    panel(t("Files changed"), loaded(use(["files", subject], () => api.files(subject), everyMs, session.state), (files) =>
      (files.length === 0 ? h("p.muted", null, t("None by its own tools.")) : h("ul.rows", null, files.map((file) => fileRow(file, session.cwd)))))));
}
