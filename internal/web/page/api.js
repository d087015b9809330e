// The client of flocktop's routes. api.d.ts has its types, and says what each function does.

/** @import { About, Arrival, Board, Detail, ErrorCode, FileChange, Grouping, Killed, Launch, Launchable, Leftover, Messages } from "./api.js" */
/** @import { Screen, Session, Spending, Status, Story, StoryPart, Subject, Team, TerminalServer, TodoItem, UsageReport, Victim } from "./api.js" */
/** @typedef {Partial<Omit<Board, "sessions">> & {changed?: Record<string, Partial<Session>>, order?: string[]}} Change */
/** @typedef {Record<string, string | number | undefined>} Query */

/** Where the key is kept. A cookie goes to every port of this host; the key, which it needs, only to this one. */
const keyName = "flocktop-key";
/** The server says something every 5 s. */
const silenceMs = 12_000;
const firstRetryMs = 250;
const slowestRetryMs = 5_000;

export class ApiError extends Error {
  /** @param {ErrorCode} code @param {number} status @param {string} message */
  constructor(code, status, message) {
    super(message);
    this.code = code;
    this.status = status;
  }
}

/** For a browser that allows no storage. */
let ownKey = "";
/** @type {Promise<void> | undefined} */
let admission;
let clockAheadMs = 0;
/** Tells subscriptions that this browser was signed in or out. */
const door = new EventTarget();

function key() {
  try {
    return localStorage.getItem(keyName) ?? ownKey;
  } catch {
    return ownKey;
  }
}

/** @param {string} value */
function setKey(value) {
  ownKey = value;
  try {
    localStorage.setItem(keyName, value);
  } catch {
    // It then lasts as long as the page.
  }
  door.dispatchEvent(new Event("change"));
}

/** @param {string} path @param {RequestInit} init @returns {Promise<Response>} */
async function reach(path, init) {
  const response = await fetch(`/api/${path}`, init).catch(() => {
    throw new ApiError("offline", 0, "flocktop does not answer");
  });
  if (response.ok) return response;
  const { code = "failed", message = `flocktop answered ${response.status}` } = (await response.json().catch(() => null))?.error ?? {};
  throw new ApiError(code, response.status, message);
}

function takeTokenFromAddress() {
  const address = new URL(location.href);
  const token = address.searchParams.get("token");
  if (token !== null) {
    address.searchParams.delete("token");
    history.replaceState(history.state, "", address);
  }
  return token;
}

/** @param {string} [token] */
export async function signIn(token) {
  const given = (token ?? takeTokenFromAddress())?.trim();
  if (!given) return;
  if (!/^[\w-]+$/.test(given)) throw new ApiError("signed_out", 401, "that is not a token");
  const response = await reach("login", { method: "POST", headers: { Authorization: `Bearer ${given}` } });
  setKey((await response.json()).key);
}

export async function signOut() {
  await call("POST", "logout");
  setKey("");
}

/** @param {"GET" | "POST"} method @param {string} path @param {{body?: object, signal?: AbortSignal}} [options] */
async function call(method, path, { body, signal } = {}) {
  // An old token in a bookmark must not shut out a browser that is signed in.
  await (admission ??= signIn().catch(() => {}));
  const headers = { "Flocktop-Key": key(), ...(body && { "Content-Type": "application/json" }) };
  return reach(path, { method, headers, signal, body: body && JSON.stringify(body) });
}

/** @template T @param {Response} response @returns {Promise<T>} */
async function decode(response) {
  return response.json().catch(() => {
    throw new ApiError("offline", 0, "flocktop's answer was cut short");
  });
}

/** @template T @param {string} path @param {Query} [query] @returns {Promise<T>} */
async function get(path, query = {}) {
  const given = Object.entries(query).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]]));
  return decode(await call("GET", given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path));
}

/** @template T @param {string} path @param {object} [body] @returns {Promise<T>} */
async function post(path, body) {
  return decode(await call("POST", path, { body }));
}

/** @param {string} path @param {object} [body] */
async function act(path, body) {
  await post(path, body);
}

/** @param {string} id */
const ofSession = (id) => `sessions/${encodeURIComponent(id)}`;
/** @param {string} id */
const ofPane = (id) => `panes/${encodeURIComponent(id)}`;

/** @template T @param {Subject} subject @param {string} route @param {Query} [query] @returns {Promise<T>} */
function read(subject, route, query) {
  if (typeof subject === "string") return get(ofSession(subject) + route, query);
  return get(ofSession(subject.session) + route, { ...query, subagent: subject.subagent });
}

/** @template T @param {T | undefined} old @param {T} next @returns {T} */
const reuse = (old, next) => (old !== undefined && JSON.stringify(old) === JSON.stringify(next) ? old : next);

/** @param {Board} board @param {Change} change @returns {Board} */
function applyChange(board, { changed, order, ...rest }) {
  if (!changed && !order) return { ...board, ...rest };
  const held = new Map(board.sessions.map((session) => [session.id, session]));
  for (const [id, keys] of Object.entries(changed ?? {})) held.set(id, /** @type {Session} */ ({ ...held.get(id), ...keys }));
  return { ...board, ...rest, sessions: (order ?? [...held.keys()]).flatMap((id) => held.get(id) ?? []) };
}

/** @param {Board | undefined} old @param {Board} whole @returns {Board} */
function applyWhole(old, whole) {
  const held = new Map(old?.sessions.map((session) => [session.id, session]));
  return { ...whole, sessions: whole.sessions.map((session) => reuse(held.get(session.id), session)) };
}

/**
 * EventSource cannot send the key, so this reads the stream. Each event has one line of data.
 * @param {AbortSignal} signal @param {() => void} onBytes @returns {AsyncGenerator<[string, string]>}
 */
async function* events(signal, onBytes) {
  const { body } = await call("GET", "events", { signal });
  const reader = /** @type {NonNullable<Response["body"]>} */ (body).pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  let name = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    onBytes();
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) {
      if (line.startsWith("event: ")) name = line.slice("event: ".length);
      if (line.startsWith("data: ")) yield [name, line.slice("data: ".length)];
    }
  }
}

/** @param {(board: Board) => void} onBoard @param {(status: Status) => void} onStatus */
export function subscribe(onBoard, onStatus) {
  const subscription = new AbortController();
  let attempt = new AbortController();
  let retryMs = firstRetryMs;
  /** @type {Board | undefined} */
  let board;
  /** @type {Status | undefined} */
  let status;
  let wake = () => {};

  /** A fault in the page must not look like one of the connection. @template T @param {(value: T) => void} listener @param {T} value */
  function tell(listener, value) {
    try {
      if (!subscription.signal.aborted) listener(value);
    } catch (error) {
      reportError(error);
    }
  }

  /** @param {Status} next */
  function report(next) {
    if (next !== status) tell(onStatus, (status = next));
  }

  async function follow() {
    attempt = new AbortController();
    let watchdog = 0;
    const heard = () => {
      clearTimeout(watchdog);
      watchdog = setTimeout(() => attempt.abort(), silenceMs);
    };
    try {
      heard();
      for await (const [name, data] of events(attempt.signal, heard)) {
        if (name === "beat") clockAheadMs = JSON.parse(data).now_ms - Date.now();
        if (name === "board") tell(onBoard, (board = applyWhole(board, JSON.parse(data))));
        if (name === "change" && board) tell(onBoard, (board = applyChange(board, JSON.parse(data))));
        if (name === "board") {
          retryMs = firstRetryMs;
          report("live");
        }
      }
      report("stale");
    } catch (error) {
      const leftByChoice = status === "live" && !key();
      report(leftByChoice || (error instanceof ApiError && error.code === "signed_out") ? "signed-out" : "stale");
    } finally {
      clearTimeout(watchdog);
      attempt.abort();
    }
  }

  async function run() {
    for (let tried = ""; !subscription.signal.aborted; retryMs = Math.min(2 * retryMs, slowestRetryMs)) {
      tried = key();
      await follow();
      await new Promise((resolve) => {
        wake = () => resolve(undefined);
        if (status !== "signed-out" || key() !== tried) setTimeout(wake, retryMs);
      });
    }
  }

  const { signal } = subscription;
  door.addEventListener("change", () => (key() ? wake() : attempt.abort()), { signal });
  addEventListener("storage", (event) => event.key === keyName && door.dispatchEvent(new Event("change")), { signal });
  addEventListener("online", () => wake(), { signal });
  document.addEventListener("visibilitychange", () => wake(), { signal });
  run();
  return () => {
    subscription.abort();
    attempt.abort();
    wake();
  };
}

export const now = () => Date.now() + clockAheadMs;

/** @returns {Promise<About>} */
export const about = () => get("about");
/** @param {string} [language] @returns {Promise<Messages>} */
export const messages = (language) => get("messages", { lang: language });

/** @param {Subject} subject @returns {Promise<Detail>} */
export const detail = (subject) => read(subject, "");

/** @param {Subject} subject @param {StoryPart} part @param {string} [before] @returns {Promise<Story & {fresh: boolean}>} */
const page = (subject, part, before) => read(subject, `/${part}`, { before });

/** @param {Subject} subject @param {StoryPart} part @returns {Promise<Story>} */
export const story = (subject, part) => page(subject, part);

/** @param {Subject} subject @param {StoryPart} part @param {Story} held @returns {Promise<Story>} */
export async function olderStory(subject, part, held) {
  if (held.older === null) return held;
  const older = await page(subject, part, held.older);
  return older.fresh ? older : { entries: [...older.entries, ...held.entries], older: older.older };
}

/** @param {Subject} subject @param {StoryPart} part @param {Story} held @returns {Promise<Story>} */
export async function newerStory(subject, part, held) {
  const last = await page(subject, part);
  const from = held.entries.findIndex((entry) => entry.key !== null && entry.key === last.entries[0]?.key);
  if (from < 0) return reuse(held, last);
  const entries = [...held.entries.slice(0, from), ...last.entries.map((entry, i) => reuse(held.entries[from + i], entry))];
  const same = entries.length === held.entries.length && entries.every((entry, i) => entry === held.entries[i]);
  return same ? held : { entries, older: held.older };
}

/** @param {Subject} subject @returns {Promise<FileChange[]>} */
export const files = async (subject) => (await read(subject, "/files")).files;
/** @param {Subject} subject @returns {Promise<TodoItem[]>} */
export const todo = async (subject) => (await read(subject, "/todo")).todo_items;
/** @param {Subject} subject @returns {Promise<Team>} */
export const team = (subject) => read(subject, "/team");
/** @param {string} session @returns {Promise<Screen>} */
export const sessionScreen = (session) => read(session, "/screen");

/** @returns {Promise<TerminalServer[]>} */
export const terminals = async () => (await get("terminals")).servers;
/** @param {string} pane @returns {Promise<Screen>} */
export const paneScreen = (pane) => get(`${ofPane(pane)}/screen`);
/** @param {string} pane @returns {Promise<Arrival>} */
export const jumpToPane = (pane) => post(`${ofPane(pane)}/jump`);

/** @returns {Promise<Spending>} */
export const spending = () => get("spending");
/** @param {Grouping} by @param {number} [days] @returns {Promise<UsageReport>} */
export const usage = (by, days) => get("usage", { by, days });

/** @param {string} session @param {string} promptId @param {string} option */
export const answer = (session, promptId, option) => act(`${ofSession(session)}/answer`, { prompt: promptId, option });
/** @param {string} session @param {string} message */
export const send = (session, message) => act(`${ofSession(session)}/send`, { message });
/** @param {string} session */
export const interrupt = (session) => act(`${ofSession(session)}/interrupt`);
/** @param {string} session */
export const stop = (session) => act(`${ofSession(session)}/stop`);
/** @param {string} session @returns {Promise<Arrival>} */
export const jump = (session) => post(`${ofSession(session)}/jump`);
/** @param {string} session @returns {Promise<Arrival>} */
export const resume = (session) => post(`${ofSession(session)}/resume`);
/** @param {string} session @param {string} name */
export const setName = (session, name) => act(`${ofSession(session)}/name`, { name });
/** @param {string} session @param {boolean} hidden */
export const hide = (session, hidden) => act(`${ofSession(session)}/hide`, { hidden });
/** @param {string} session */
export const markSeen = (session) => act(`${ofSession(session)}/seen`);

/** @param {Victim[]} victims @returns {Promise<Killed>} */
export const kill = (victims) =>
  post("kill", { victims: victims.map(({ host, pid, start, session, certain }) => ({ host, pid, start, session, certain })) });
/** @param {Pick<Leftover, "host" | "pid" | "start">} leftover @param {boolean} kept */
export const keep = ({ host, pid, start }, kept) => act("keep", { host, pid, start, kept });

/** @returns {Promise<Launchable[]>} */
export const launchable = async () => (await get("launchable")).agents;
/** @param {Launch} launch @returns {Promise<string>} */
export const start = async (launch) => (await post("start", launch)).session;
/** @param {string} session @returns {Promise<string>} */
export const retry = async (session) => (await post(`${ofSession(session)}/retry`)).session;
