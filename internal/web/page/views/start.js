// The dialog that starts an agent: in tmux, or as a headless run.

import * as api from "../api.js";
import { h } from "../core/dom.js";
import { folder } from "../core/format.js";
import { T, t } from "../core/lang.js";
import { use } from "../core/resource.js";
import { link } from "../core/route.js";
import { remoteHostOf } from "../core/sessions.js";
import { canAct, state, update } from "../core/state.js";
import { closeDialog, dialogButtons, openDialog } from "../parts/dialog.js";
import { messageOf } from "../parts/toasts.js";
import { bound, button, checkbox, empty, field, form, loaded, notice, select } from "../parts/widgets.js";

/** It outlives the dialog, so that a slip loses no prompt. */
const draft = { agent: "", folder: "", prompt: "", model: "", headless: false, writes: false, starting: false, error: "" };

/** An agent starts on this machine, so no other host's folder is offered. */
const recentFolders = () => [...new Set(state.board?.sessions.filter((s) => !remoteHostOf(s)).map((s) => folder(s.cwd)).filter(Boolean))];

/** @param {string} agent @param {boolean} headless */
async function start(agent, headless) {
  if (draft.starting) return;
  update(draft, { starting: true, error: "" });
  try {
    const id = await api.start({ agent, folder: draft.folder.trim(), ...(headless && { headless, prompt: draft.prompt, model: draft.model.trim(), allow_writes: draft.writes }) });
    update(draft, { starting: false, prompt: "", writes: false });
    closeDialog();
    location.hash = link("session", id);
  } catch (error) {
    update(draft, { starting: false, error: messageOf(error) });
  }
}

/** @param {api.Launchable[]} agents */
function startForm(agents) {
  const installed = agents.filter((one) => one.installed);
  const chosen = installed.find((one) => one.agent === draft.agent) ?? installed.at(0);
  if (!chosen) return [empty("terminal", t("No agent is installed where flocktop can find it.")), dialogButtons(null)];
  const headless = draft.headless && chosen.headless;
  return form(() => start(chosen.agent, headless),
    field(T("agent"), select(chosen.agent, installed.map(({ agent }) => [agent, agent]), (agent) => update(draft, { agent }), { mounted: (element) => element.focus() })),
    field(T("folder"), h("input", { ...bound(draft, "folder"), required: true, list: "folders", autocapitalize: "off", spellcheck: "false" })),
    h("datalist", { id: "folders" }, recentFolders().map((value) => h("option", { value }))),
    checkbox(T("headless"), headless, (on) => update(draft, { headless: on }), t("It does one task without a terminal, and then ends."), { disabled: !chosen.headless }),
    headless && [
      field(t("Task"), h("textarea", { ...bound(draft, "prompt"), required: true, rows: 4 })),
      field(T("model"), h("input", { ...bound(draft, "model"), placeholder: t("default"), autocapitalize: "off", spellcheck: "false" })),
      checkbox(t("Allow writes"), draft.writes, (writes) => update(draft, { writes }), t("It may then change files and run commands without asking.")),
    ],
    h("", { role: "alert" }, draft.error && notice("danger", draft.error)),
    dialogButtons(button(draft.starting ? t("Starting…") : t("Start"), { type: "submit", class: "primary", disabled: draft.starting || !canAct() })));
}

function openStart() {
  update(draft, { error: "", folder: draft.folder || (recentFolders()[0] ?? "~") });
  openDialog(() => t("Start an agent"), () => loaded(use(["launchable"], api.launchable, 60_000), startForm));
}

/** @param {string} look */
export const startButton = (look) => !state.about?.read_only && button(t("Start an agent"), { class: look, disabled: !canAct(), onclick: openStart }, "plus");
