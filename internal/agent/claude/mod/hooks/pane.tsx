// What the pane looks like. Agents' words are only ever a Text's children, which are not markup.

import type { Elements, RenderElement, RenderSurface } from 'claude-code'
import { type Board, type Leftover, type Session, nameOf } from './wire'
import { age, bytes, commandOf, count, dotted, memoryOf, oneLine, portsOf, statusOf } from './words'

type Kit = Pick<Elements[RenderSurface], 'Box' | 'Text' | 'Button'>

const KILL_ALL = 'kill-all'

/** What a first press chose, and a second press of the same button ends. */
export type Armed = { button: string; leftovers: Leftover[] }

export type View = {
  board?: Board
  failure?: string
  notice?: { text: string; failed: boolean }
  armed?: Armed
  ownSession?: string
}

type Press = (button: string, leftovers: Leftover[]) => Promise<void>

const MOST_CHILDREN = 3

export function pane(kit: Kit, view: View, isFocused: boolean, press: Press): RenderElement {
  const { Box, Text } = kit
  const { board, notice } = view
  return (
    <Box flexDirection="column" paddingX={1} rowGap={1}>
      {notice ? <Text color={notice.failed ? 'warning' : 'success'}>{notice.text}</Text> : null}
      {view.failure ? <Text color="warning">{view.failure}</Text> : null}
      {board ? leftovers(kit, view, board, press) : view.failure ? null : <Text dimColor>Looking…</Text>}
      {board ? (
        <Box flexDirection="column">
          {heading(kit, 'Sessions', board.sessions.length)}
          {board.sessions.map(s => session(kit, s, board.generated_at, s.id === view.ownSession))}
        </Box>
      ) : null}
      {isFocused ? (
        <Text dimColor>{dotted(!!board?.leftovers?.length && 'Tab moves · Enter presses', '↑↓ scroll', 'Esc closes')}</Text>
      ) : null}
    </Box>
  )
}

function heading({ Text }: Kit, title: string, n: number, more?: string): RenderElement {
  return (
    <Text>
      <Text bold>{title}</Text> <Text dimColor>{dotted(String(n), more)}</Text>
    </Text>
  )
}

function confirmation(view: View, button: string): string | undefined {
  if (view.armed?.button !== button) return undefined
  return `Again to end ${count(view.armed.leftovers.flatMap(l => l.processes).length, 'process')}`
}

function leftovers(kit: Kit, view: View, board: Board, press: Press): RenderElement {
  const { Box, Text, Button } = kit
  const all = board.leftovers
  if (!all) return <Text color="warning">Leftovers could not be looked for; `flocktop doctor` says why.</Text>
  if (all.length === 0) return <Text color="success">✓ No leftovers</Text>
  const certain = all.filter(l => l.certain)
  const again = confirmation(view, KILL_ALL)
  return (
    <Box flexDirection="column">
      <Box justifyContent="space-between" columnGap={2}>
        {heading(kit, 'Leftovers', all.length, memoryOf(all.flatMap(l => l.processes)))}
        {certain.length > 0 ? (
          <Button
            key={KILL_ALL}
            label={again ?? (certain.length < all.length ? `Kill the ${certain.length} certain` : 'Kill all')}
            variant={again ? 'primary' : 'secondary'}
            onPress={() => press(KILL_ALL, certain)}
          />
        ) : null}
      </Box>
      {all.map(l => leftover(kit, view, l, board.generated_at, press))}
    </Box>
  )
}

function leftover({ Box, Text, Button }: Kit, view: View, l: Leftover, now: string, press: Press): RenderElement {
  const button = `kill-${nameOf(l)}`
  const again = confirmation(view, button)
  const [root, ...children] = l.processes
  const facts = dotted(`pid ${l.pid}`, age(root?.started_at, now), memoryOf(l.processes), portsOf(l.processes))
  return (
    <Box key={nameOf(l)} flexDirection="column" marginTop={1}>
      <Box justifyContent="space-between" columnGap={2}>
        <Text wrap="truncate">
          <Text color={l.certain ? 'error' : 'warning'}>{l.certain ? '✗' : '?'}</Text> {commandOf(l)}
        </Text>
        <Box flexShrink={0}>
          <Button
            key={button}
            label={again ?? 'Kill'}
            variant={again ? 'primary' : 'secondary'}
            onPress={() => press(button, [l])}
          />
        </Box>
      </Box>
      <Box flexDirection="column" paddingLeft={2}>
        {children.slice(0, MOST_CHILDREN).map(p => (
          <Text wrap="truncate">└ {commandOf(p)}</Text>
        ))}
        {children.length > MOST_CHILDREN ? <Text>└ and {children.length - MOST_CHILDREN} more</Text> : null}
        <Text dimColor wrap="truncate">
          {dotted(facts, l.cwd?.split(/[/\\]/).pop(), l.title ?? l.agent)}
        </Text>
        <Text dimColor>{l.evidence}</Text>
        {l.doubt ? <Text color="warning">Unsure: {l.doubt}</Text> : null}
      </Box>
    </Box>
  )
}

function session({ Box, Text }: Kit, s: Session, now: string, isOwn: boolean): RenderElement {
  const { label, color } = statusOf(s)
  const asks = s.state === 'waiting' ? (s.prompt?.text ?? s.last_action) : null
  return (
    <Box key={s.id} columnGap={1}>
      <Box width={12} flexShrink={0}>
        <Text color={color} wrap="truncate">
          {label}
        </Text>
      </Box>
      <Box flexDirection="column" flexGrow={1}>
        <Text wrap="truncate">
          <Text bold>{s.project ?? s.agent}</Text> {isOwn ? <Text dimColor>this session</Text> : oneLine(s.name ?? s.title ?? '')}
        </Text>
        {asks ? (
          <Text color={color} wrap="truncate">
            {oneLine(asks)}
          </Text>
        ) : null}
      </Box>
      <Box flexShrink={0}>
        <Text dimColor>
          {s.agent} {age(s.since, now).padStart(3)} {(s.rss_bytes === null ? '' : bytes(s.rss_bytes)).padStart(4)}
        </Text>
      </Box>
    </Box>
  )
}
