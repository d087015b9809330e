// The parts of flocktop's JSON that the mod reads.

export type Identity = { pid: number; start: number; command: string }

export type Process = Identity & { ppid: number; rss_bytes: number; ports: number[] | null; started_at: string | null }

export type Leftover = Identity & {
  cwd: string | null
  agent: string | null
  title: string | null
  evidence: string
  certain: boolean
  doubt: string | null
  processes: Process[]
}

export type Session = {
  id: string
  agent: string
  state: string
  reason: string | null
  since: string | null
  unseen: boolean
  prompt: { text: string } | null
  project: string | null
  title: string | null
  name: string | null
  last_action: string | null
  rss_bytes: number | null
}

/** `list --json` */
export type Board = { generated_at: string; sessions: Session[]; leftovers: Leftover[] | null }

/** `statusline --json` */
export type Summary = { leftovers: Identity[] | null; leftovers_text: string | null }

/** `kill --json` */
export type Killed = { exited: Process[]; freed_bytes: number }

/** Names a process so that it can never mean a later one with the same pid. */
export const nameOf = (process: Identity): string => `${process.pid}@${process.start}`
