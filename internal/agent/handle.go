package agent

import "context"

// Handle is the ways in which a session can be acted on. Its reader fills in
// those that it has now, and only control uses them.
type Handle struct {
	// Answer gives one of the prompt's options to the agent itself. It reaches that very prompt or none.
	Answer func(ctx context.Context, option string) error
	// AnswerByHook is Answer through a hook that waits, for when no key can be pressed.
	AnswerByHook func(ctx context.Context, option string) error
	// Attach shows a detached session in the terminal that runs it.
	Attach *Command
}

// Command is one of an agent's own command lines.
type Command struct {
	Args []string // the program first
	Dir  string
	Env  []string // NAME=value pairs, over ours
}
