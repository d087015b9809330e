// The types of api.js. docs/api.md explains the routes, and docs/json.md the keys. null means "not known".

/** RFC 3339, in UTC. */
export type Time = string;
export type State = "waiting" | "working" | "idle" | "unknown" | "ended";
export type Language = "en" | "zh-Hant" | "zh-Hans" | "ko";

export interface About {
  schema: number;
  version: string;
  /** The server's own. */
  language: Language;
  languages: Language[];
  read_only: boolean;
  demo: boolean;
  /** The user's home folder, to be shown as "~". */
  home: string | null;
}

export interface Messages {
  language: Language;
  /** Translations by their English text. Empty for English. */
  messages: Record<string, string>;
}

export interface Option { id: string; label: string }
export interface Question { text: string; several: boolean; options: Option[] }
export interface Prompt {
  id: string;
  text: string;
  detail: string | null;
  answerable: boolean;
  options: Option[];
  questions: Question[];
}

export interface Usage {
  input: number;
  cache_write: number;
  cache_read: number;
  output: number;
  total: number;
  cost_usd: number | null;
  unpriced_tokens: number;
}

export interface Process {
  pid: number;
  ppid: number;
  command: string;
  cpu_percent: number | null;
  rss_bytes: number;
  ports: number[] | null;
  defunct: boolean;
  /** With the pid, it names the process for good. */
  start: number;
  started_at: Time | null;
  evidence: string | null;
  /** Only if it is another machine's. */
  host?: string;
}

export interface Subagent {
  id: string;
  name: string | null;
  task: string | null;
  state: State;
  outcome: string | null;
  usage: Usage | null;
  subagents: Subagent[];
}

export interface Concern {
  kind: "silent" | "failures" | "context";
  level: "warning" | "critical";
  since: Time | null;
  failures: number | null;
  percent: number | null;
}

export interface Terminal { kind: string | null; server: string | null; pane: string | null; location: string | null; tty: string | null }
export interface Command { args: string[]; cwd: string | null; env: string[]; unset: string[] }

export interface Setup {
  gateway: string | null;
  relay: string | null;
  home: string | null;
  harness: string | null;
  mode: string | null;
  approvals_off: boolean | null;
  app: string | null;
}

export interface ManagedRun {
  id: string;
  status: string;
  allow_writes: boolean;
  exit_code: number | null;
  error: string | null;
  retryable: boolean;
}

export interface Session {
  id: string;
  agent: string;
  host: string;
  /** Its host is out of reach, and this is how it last was. */
  stale: boolean;
  /** Its host accepts no actions. */
  read_only: boolean;
  state: State;
  reason: string | null;
  since: Time | null;
  prompt: Prompt | null;
  unseen: boolean;
  hidden: boolean;
  dormant: boolean;
  started_at: Time | null;
  parent: string | null;
  pid: number | null;
  link: "exact" | "inferred" | "ambiguous" | "none";
  terminal: Terminal | null;
  cwd: string | null;
  project: string | null;
  branch: string | null;
  title: string | null;
  name: string | null;
  model: string | null;
  setup: Setup;
  resume: Command | null;
  run: ManagedRun | null;
  last_action: string | null;
  last_active: Time | null;
  last_prompt: string | null;
  last_reply: string | null;
  /** `resume` as it is typed in a shell that is in its folder. Only `subscribe` gives it. */
  resume_line?: string | null;
  todo: { done: number; total: number } | null;
  usage: Usage | null;
  context: { used: number; window: number | null; usable: number | null; percent: number | null } | null;
  health: Concern[];
  cpu_percent: number | null;
  rss_bytes: number | null;
  ports: number[] | null;
  /** Parents before their children. */
  processes: Process[];
  subagents: Subagent[] | null;
}

export interface Evidence { topic: string; source: string; saw: string; at: Time | null; decided: boolean }
export interface Detail extends Session {
  version: string | null;
  transcript: string | null;
  evidence: Evidence[];
}

export interface Leftover {
  host: string;
  pid: number;
  start: number;
  command: string;
  cwd: string | null;
  agent: string | null;
  session: string | null;
  title: string | null;
  reason: string;
  evidence: string;
  certain: boolean;
  doubt: string | null;
  kept: boolean;
  stale: boolean;
  read_only: boolean;
  /** Its root first. */
  processes: Process[];
}

export interface Limit {
  host: string;
  agent: string;
  home: string;
  window: string;
  window_minutes: number | null;
  scope: string | null;
  used_percent: number;
  resets_at: Time | null;
  seen_at: Time | null;
}

export interface Host { name: string; reach: string; problem: string | null; last_heard: Time | null; version: string | null; clock_ahead_seconds: number; no_login: boolean }

export interface Problem { host: string; source: string; message: string }
export interface Load { cpu_percent: number | null; cores: number; memory_used: number; memory_total: number }

/** What `subscribe` gives. A part that has not changed is the same object as in the board before. */
export interface Board {
  generated_at: Time;
  /** Of the sessions that are not hidden. */
  counts: Record<State, number>;
  /** The most urgent first. It has the hidden ones too, and those that ended in the last 24 hours. */
  sessions: Session[];
  /** The kept ones too. */
  leftovers: Leftover[] | null;
  limits: Limit[] | null;
  problems: Problem[];
  hosts: Host[];
  load: Load | null;
  /** Set while alerts are held. */
  quiet: { until: Time | null } | null;
}

export interface ToolCall {
  id: string | null;
  tool: string;
  status: "running" | "background" | "unfinished" | "done" | "failed" | "declined" | "stopped";
  output: string | null;
  command: string | null;
  exit_code: number | null;
  background: boolean;
  files: string[];
  subagent: string | null;
  steps: Entry[];
}

export interface Entry {
  key: string | null;
  kind: "prompt" | "reply" | "call" | "message" | "notice" | "error" | "interrupt" | "compaction" | "turn_end";
  at: Time | null;
  text: string | null;
  seconds: number | null;
  call: ToolCall | null;
  message: { from: string | null; to: string | null; encrypted: boolean } | null;
}

/** In "commands", each entry is a call with a `command`. */
export type StoryPart = "conversation" | "timeline" | "commands";
export interface Story {
  /** Oldest first. */
  entries: Entry[];
  /** null if the story begins here. */
  older: string | null;
}

export interface FileChange {
  path: string;
  change: "added" | "modified" | "deleted";
  lines_added: number;
  lines_removed: number;
  edits: number;
  at: Time | null;
}

export interface TodoItem { text: string; status: "pending" | "in_progress" | "completed" }

export interface Member {
  id: string;
  name: string | null;
  task: string | null;
  goal: string | null;
  state: State;
  outcome: string | null;
  model: string | null;
  started_at: Time | null;
  last_active: Time | null;
  usage: Usage | null;
  messages: Entry[];
  result: string | null;
  problem: string | null;
  subagents: Member[];
}

export interface Team { started: number; running: number; finished: number; capacity: number | null; subagents: Member[] }

export interface Pane {
  /** What the routes of a pane take. */
  id: string;
  pane: string;
  index: number;
  location: string;
  tty: string | null;
  pid: number;
  command: string | null;
  cwd: string | null;
  width: number;
  height: number;
  active: boolean;
  dead: boolean;
  agent: Pick<Session, "id" | "agent" | "state" | "reason" | "title" | "name"> | null;
}

export interface TerminalWindow { index: number; name: string; active: boolean; panes: Pane[] }
export interface TerminalSession { name: string; attached: boolean; windows: TerminalWindow[] }
export interface TerminalServer {
  host: string;
  kind: string;
  name: string;
  socket: string;
  problem: string | null;
  sessions: TerminalSession[] | null;
}

/** Text in one style. A key that is left out is the terminal's own. */
export interface Span {
  text: string;
  /** "0" to "15" for the theme's own colours, else "#rrggbb". */
  fg?: string;
  bg?: string;
  effects?: ("bold" | "dim" | "italic" | "underline" | "reverse" | "strike")[];
}

export interface Screen { rows: Span[][] }

export interface Spending {
  at: Time;
  today: Usage;
  last_hour: Usage;
  /** The last 30, oldest first, with none left out. `day` is "2026-12-25", in the server's time zone. */
  days: { day: string; usage: Usage }[];
  agents: { agent: string; today: Usage; recent: Usage }[];
  /** Until it is 0 the figures are too low: ask again soon. */
  unread_bytes: number;
  problems: string[];
}

export type Grouping = "day" | "month" | "model" | "project" | "agent" | "session";
export interface UsageReport {
  by: Grouping;
  since: Time | null;
  until: Time | null;
  rows: (Usage & { key: string | null; title?: string | null; project?: string | null })[];
  total: Usage;
  unpriced_models: string[];
  limits: Limit[] | null;
  problems: string[];
}

/** The result of a jump or a resume. If it is not exact, the message says why. */
export interface Arrival { exact: boolean; message: string }

/** A process as it was shown. All that is below it is ended with it. */
export interface Victim {
  host: string;
  pid: number;
  start: number;
  /** The live session whose process it is. Left out for a leftover. */
  session?: string;
  /** It was chosen only as one of all the certain ones, so it is spared if it no longer is. */
  certain?: boolean;
}

export interface Killed {
  exited: Process[];
  survived: Process[];
  spared: { pid: number; command: string; why: string; host?: string }[];
  freed_bytes: number;
  freed_ports: number[];
  /** What went wrong on the way. */
  problem: string | null;
}

export interface Launchable { agent: string; installed: boolean; headless: boolean }
export interface Launch {
  agent: string;
  folder: string;
  args?: string[];
  headless?: boolean;
  prompt?: string;
  model?: string;
  allow_writes?: boolean;
}

export type ErrorCode =
  | "bad_request" | "signed_out" | "forbidden" | "read_only" | "not_found" | "no_story" | "no_screen"
  | "stale" | "refused" | "too_large" | "busy" | "failed"
  /** The server did not answer. */
  | "offline";

/** What every function here rejects with. Its message is a sentence for the user, in English. */
export class ApiError extends Error {
  constructor(code: ErrorCode, status: number, message: string);
  code: ErrorCode;
  /** 0 when offline. */
  status: number;
}

/** A session's id, or one of its subagents at any depth. */
export type Subject = string | { session: string; subagent: string };
export type Status = "live" | "stale" | "signed-out";

/**
 * Trades a token for this browser's cookie. Without an argument it takes the address's `?token=`, if there is one,
 * and removes it from the address. The other functions do that by themselves, so the page need not call it.
 */
export function signIn(token?: string): Promise<void>;
export function signOut(): Promise<void>;

/**
 * Calls onBoard with each new board, and onStatus with each new status. It reconnects by itself, also after a
 * later signIn. It returns a function that ends the subscription.
 */
export function subscribe(onBoard: (board: Board) => void, onStatus: (status: Status) => void): () => void;
/** The time in milliseconds by the server's clock, from which ages are counted. */
export function now(): number;

export function about(): Promise<About>;
/** Without a language, or with one that flocktop lacks, it gives the server's. It takes tags such as "zh-TW". */
export function messages(language?: string): Promise<Messages>;

export function detail(subject: Subject): Promise<Detail>;
/** The last page. */
export function story(subject: Subject, part: StoryPart): Promise<Story>;
/** The story with the page before it. */
export function olderStory(subject: Subject, part: StoryPart, held: Story): Promise<Story>;
/** The story brought up to date. Entries that have not changed are the same objects; if none has, it is `held`. */
export function newerStory(subject: Subject, part: StoryPart, held: Story): Promise<Story>;
export function files(subject: Subject): Promise<FileChange[]>;
export function todo(subject: Subject): Promise<TodoItem[]>;
export function team(subject: Subject): Promise<Team>;
/** For a live view, ask again half a second after each answer. */
export function sessionScreen(session: string): Promise<Screen>;

export function terminals(): Promise<TerminalServer[]>;
export function paneScreen(pane: string): Promise<Screen>;
export function jumpToPane(pane: string): Promise<Arrival>;

export function spending(): Promise<Spending>;
/** `days` counts back from today, which is one of them. Without it, all of history. */
export function usage(by: Grouping, days?: number): Promise<UsageReport>;

/**
 * `option` is an option's id, "deny", or for questions the ids picked: "2", or "2 1+3" for two questions.
 * It rejects with "stale" if that prompt is no longer the open one.
 */
export function answer(session: string, promptId: string, option: string): Promise<void>;
export function send(session: string, message: string): Promise<void>;
export function interrupt(session: string): Promise<void>;
export function stop(session: string): Promise<void>;
export function jump(session: string): Promise<Arrival>;
export function resume(session: string): Promise<Arrival>;
/** An empty name removes it. */
export function setName(session: string, name: string): Promise<void>;
export function hide(session: string, hidden: boolean): Promise<void>;
export function markSeen(session: string): Promise<void>;

export function kill(victims: Victim[]): Promise<Killed>;
export function keep(leftover: Pick<Leftover, "host" | "pid" | "start">, kept: boolean): Promise<void>;

export function launchable(): Promise<Launchable[]>;
/** Both give an id for the new session. The agent may soon give it another, which `detail` of the first one tells. */
export function start(launch: Launch): Promise<string>;
export function retry(session: string): Promise<string>;
