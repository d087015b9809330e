// Drives page/api.js against a demo server, with just enough of a browser around it. The argument is the address with its token.
import assert from "node:assert/strict";

/** @import { Board, Status } from "../page/api.js" */

const location = new URL(`${process.argv[2]}#/session/x`);
const token = location.searchParams.get("token") ?? "";
/** @type {Map<string, string>} */
const storage = new Map();
const realFetch = fetch;
let cookie = "";
let cutStream = () => {};
Object.assign(globalThis, {
  location,
  history: { replaceState: (/** @type {unknown} */ _state, /** @type {string} */ _title, /** @type {URL} */ to) => (location.href = to.href) },
  document: new EventTarget(),
  addEventListener() {},
  reportError: (/** @type {Error} */ error) => assert.ifError(error),
  /** @param {string} path @param {RequestInit} init */
  async fetch(path, init) {
    const cable = new AbortController();
    init.signal?.addEventListener("abort", () => cable.abort());
    if (path === "/api/events") cutStream = () => cable.abort();
    const response = await realFetch(new URL(path, location), { ...init, signal: cable.signal, headers: { ...init.headers, cookie } });
    cookie = response.headers.get("set-cookie")?.split(";")[0] ?? cookie;
    return response;
  },
});
Object.defineProperty(globalThis, "localStorage", { value: { getItem: storage.get.bind(storage), setItem: storage.set.bind(storage) } });
const api = await import("../page/api.js");

/** @param {() => unknown} holds */
async function until(holds) {
  while (!holds()) await new Promise((resolve) => setTimeout(resolve, 5));
}

/** @type {Board[]} */
const boards = [];
/** @type {Status[]} */
const statuses = [];
const latest = () => boards[boards.length - 1];
/** @param {string} id */
const held = (id) => latest().sessions.find((session) => session.id === id);
const unsubscribe = api.subscribe((board) => boards.push(board), (status) => statuses.push(status));
await until(() => statuses.length > 0);
assert.equal(location.search + location.hash, "#/session/x");
assert.ok(![cookie, ...storage.values()].join().includes(token));

const [asking] = latest().sessions;
const ended = latest().sessions[latest().sessions.length - 1];
await api.setName(asking.id, "<b>");
await until(() => held(asking.id)?.name === "<b>");
assert.equal(held(asking.id)?.prompt, asking.prompt);
await assert.rejects(api.answer(asking.id, "an old one", "allow"), { code: "stale", status: 409 });

const story = await api.story(asking.id, "timeline");
assert.equal(await api.newerStory(asking.id, "timeline", story), story);
const first = { ...story.entries[0], key: "from an older page" };
const grown = await api.newerStory(asking.id, "timeline", { entries: [first, story.entries[0]], older: "more" });
assert.deepEqual(grown, { entries: [first, ...story.entries], older: "more" });

await api.answer(asking.id, asking.prompt?.id ?? "", "deny");
await until(() => held(asking.id)?.state === "idle");
assert.notEqual(latest().sessions[0].id, asking.id);

const leftovers = latest().leftovers ?? [];
const { host, pid, start } = leftovers[0];
assert.equal((await api.kill([{ host, pid, start }])).exited.length, leftovers[0].processes.length);
await until(() => latest().leftovers?.length === leftovers.length - 1);

const patched = held(asking.id);
cutStream();
await until(() => statuses.length === 3);
await api.signOut();
await until(() => statuses.at(-1) === "signed-out");
await assert.rejects(api.signIn("wrong"), { code: "signed_out" });
await api.signIn(token);
await until(() => statuses.at(-1) === "live");
assert.deepEqual(statuses, ["live", "stale", "live", "signed-out", "live"]);
assert.equal(held(ended.id), ended);
assert.equal(held(asking.id)?.since, patched?.since);
unsubscribe();
process.exit(0);
