package board

import (
	"cmp"
	"time"
)

// Session is one conversation with one agent.
type Session struct {
	ID    string // "<agent>:<its own id>", or "<agent>:pid-<pid>" while it has none
	Agent string
	Host  string
	// Remote means that Host is another machine. The id then begins with "HOST/", and no pid or path is ours.
	Remote bool
	// Stale means that its host is out of reach, and this is how it was last heard of.
	Stale bool
	// Withheld means that its host shares no text, so that it has no title, prompt or messages.
	Withheld bool
	// ReadOnly means that its host accepts no actions.
	ReadOnly bool

	State   State
	Reason  Reason
	Since   time.Time // when it entered this state
	Prompt  *Prompt   // what it waits for
	Unseen  bool      // it has finished since the user last looked at it
	Hidden  bool      // the user has hidden it, and it has done nothing since
	Dormant bool      // it has been idle for a day

	StartedAt time.Time
	Parent    string // the session that started this one
	PID       int    // the agent process in the user's terminal
	// LauncherPID is the agent's own process above that one, which passed for the session until it had started it.
	LauncherPID int
	Run         *Run // set if flocktop runs it headless
	Link        Link
	Terminal    *Terminal // nil when it has none: a live session is then "detached"

	Cwd        string
	Project    string
	Branch     string
	Title      string
	Name       string // given by the user in flocktop
	Model      string
	Version    string // the agent's
	Setup      Setup
	Resume     *Command // brings it back once it has ended
	Transcript string   // the path of the agent's record of this session

	LastAction string // one line
	LastPrompt string // the start of what the user last typed; may have several lines
	LastReply  string // the start of what the agent last said; may have several lines
	LastActive time.Time
	Todo       *Todo
	Usage      *Usage // includes its subagents'
	Context    *Context
	LastTurn   Ending
	Failures   int       // of tool calls and requests, in a row
	Health     []Concern // empty if all is well

	// These cover the agent and all its processes.
	CPUPercent *float64 // 100 is one core
	RSSBytes   *int64
	Ports      []int     // nil if they could not be read
	Processes  []Process // what it started, parents before their children

	Subagents []Subagent // nil if they could not be read
	Evidence  []Evidence

	// SubagentOf is set in a subagent that was opened as a session: the id of the session at the top.
	SubagentOf string
}

// Ending is how and when a turn ended. It is zero while one is under way.
type Ending struct {
	Outcome Outcome
	At      time.Time
}

// Link says how surely a process was tied to a transcript.
type Link string

// The kinds of link.
const (
	Exact     Link = "exact"
	Inferred  Link = "inferred"  // by argv or a unique match
	Ambiguous Link = "ambiguous" // several fit, so none was taken
	Unlinked  Link = "none"
)

// Terminal is where a session runs. With an unknown host, only TTY is set.
type Terminal struct {
	Kind     string // "tmux"
	Server   string // the server's name: "default"
	Address  string // how to reach that server: the path of its socket
	Pane     string // "%3"
	Location string // the place as the user knows it: "work:2.0"
	TTY      string
	Typable  bool   // it is certain to be this pane, which can be read and typed into
	Remote   string // the host that has it, if that is not this machine
}

// Todo is the progress of an agent's own to-do list.
type Todo struct {
	Done, Total int
}

// Usage counts tokens. The four counts do not overlap, and Output includes reasoning.
type Usage struct {
	Input, CacheWrite, CacheRead, Output int64

	CostUSD        *float64 // of the tokens that have a price; nil if none has
	UnpricedTokens int64
}

// Total is the sum of the four counts.
func (u *Usage) Total() int64 { return u.Input + u.CacheWrite + u.CacheRead + u.Output }

// Context is how full the model's context window is.
type Context struct {
	Used    int64
	Window  int64 // 0 if not known; Percent then means nothing
	Usable  int64 // the part of Window at which the agent compacts, if Percent is of that; else 0
	Percent int   // the figure that the agent itself would show
}

// Limit is the number of tokens that Percent is a share of.
func (c *Context) Limit() int64 { return cmp.Or(c.Usable, c.Window) }

// Subagent is an agent that a session, or another subagent, started.
type Subagent struct {
	ID        string
	Name      string // its kind or nickname: "Explore"
	Task      string
	State     State
	Outcome   Outcome
	Usage     *Usage // includes its own subagents'
	Subagents []Subagent

	Model                 string
	StartedAt, LastActive time.Time
	Todo                  *Todo
	Transcript            string // its own, or the one that holds its records
}

// Outcome is how a turn, or a subagent's work, ended. The set may grow.
type Outcome string

// The outcomes.
const (
	Completed Outcome = "completed"
	Stopped   Outcome = "stopped"
	Failed    Outcome = "failed"
)

// Evidence is one thing that was seen, and what it is evidence of.
type Evidence struct {
	Topic   Topic
	Source  string // "session file", "transcript", "pane title", ...
	Saw     string
	At      time.Time // when it happened, if the source tells
	Decided bool      // the state was taken from this one
}

// Topic is what a piece of Evidence is about.
type Topic string

// The topics.
const (
	AboutState    Topic = "state"
	AboutProcess  Topic = "process" // the link from process to transcript
	AboutTerminal Topic = "terminal"
)
