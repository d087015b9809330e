// Figures and states, written as flocktop's own board writes them.

import type { Color } from 'claude-code'
import type { Identity, Process, Session } from './wire'

export const count = (n: number, noun: string): string => `${n} ${noun}${n === 1 ? '' : noun.endsWith('s') ? 'es' : 's'}`

export const dotted = (...parts: (string | null | undefined | false)[]): string => parts.filter(Boolean).join(' · ')

/** A line break in a prompt would make two rows of one. */
export const oneLine = (text: string): string => text.replace(/\s+/g, ' ')

/** The program's folder would crowd out its arguments. */
export const commandOf = (process: Identity): string => oneLine(process.command).replace(/^\/\S*\//, '')

export function bytes(n: number): string {
  let unit = 0
  for (; n >= 999.5 && unit < 4; unit++) n /= 1024
  return n.toFixed(unit > 0 && n < 9.95 ? 1 : 0) + 'BKMGT'.charAt(unit)
}

export function age(since: string | null | undefined, now: string): string {
  if (!since) return ''
  const minutes = Math.floor((Date.parse(now) - Date.parse(since)) / 60_000)
  if (minutes < 1) return '<1m'
  if (minutes < 60) return `${minutes}m`
  return minutes < 24 * 60 ? `${Math.floor(minutes / 60)}h` : `${Math.floor(minutes / (24 * 60))}d`
}

export const memoryOf = (processes: Process[]): string => bytes(processes.reduce((sum, p) => sum + p.rss_bytes, 0))

export const portsOf = (processes: Process[]): string =>
  [...new Set(processes.flatMap(p => p.ports ?? []))].map(port => `:${port}`).join(' ')

export function statusOf(s: Session): { label: string; color: Color } {
  if (s.reason === 'error') return { label: '✗ error', color: 'error' }
  if (s.state === 'waiting') return { label: `◆ ${s.reason ?? s.state}`, color: 'warning' }
  if (s.state === 'working') return { label: '● working', color: 'suggestion' }
  if (s.state === 'idle') return s.unseen ? { label: '✓ done', color: 'success' } : { label: '○ idle', color: 'inactive' }
  return { label: `? ${s.state}`, color: 'inactive' }
}
