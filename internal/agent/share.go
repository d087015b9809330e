package agent

import "github.com/flocktop/flocktop/internal/board"

// Share is for the sessions that one process holds, of which its terminal shows the first.
// The others keep the pane to jump to, but take no keys and count none of its CPU or memory.
// None can be stopped, as that would end them all.
func Share(pass *Pass, sessions []Observation) {
	if len(sessions) < 2 {
		return
	}
	process := sessions[0].Process
	for i := range sessions {
		o := &sessions[i]
		if o.Hosted, o.Server = true, process; i == 0 {
			continue
		}
		o.Process, o.Handle = nil, Handle{}
		if pane, ok := pass.Pane(process); ok {
			o.Terminal = &pane.Terminal
			o.Terminal.Typable = false
		} else if process.TTY != "" {
			o.Terminal = &board.Terminal{TTY: process.TTY}
		}
	}
}
