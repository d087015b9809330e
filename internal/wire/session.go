package wire

import "github.com/flocktop/flocktop/internal/board"

// Session is one row of the board. docs/json.md explains each key.
type Session struct {
	ID         string        `json:"id"`
	Agent      string        `json:"agent"`
	Host       string        `json:"host"`
	Stale      bool          `json:"stale"`
	ReadOnly   bool          `json:"read_only"`
	State      board.State   `json:"state"`
	Reason     *board.Reason `json:"reason"`
	Since      *string       `json:"since"`
	Prompt     *Prompt       `json:"prompt"`
	Unseen     bool          `json:"unseen"`
	Hidden     bool          `json:"hidden"`
	Dormant    bool          `json:"dormant"`
	StartedAt  *string       `json:"started_at"`
	Parent     *string       `json:"parent"`
	PID        *int          `json:"pid"`
	Link       board.Link    `json:"link"`
	Terminal   *Terminal     `json:"terminal"`
	Run        *ManagedRun   `json:"run"`
	Cwd        *string       `json:"cwd"`
	Project    *string       `json:"project"`
	Branch     *string       `json:"branch"`
	Title      *string       `json:"title"`
	Name       *string       `json:"name"`
	Model      *string       `json:"model"`
	Setup      Setup         `json:"setup"`
	Resume     *Command      `json:"resume"`
	LastAction *string       `json:"last_action"`
	LastActive *string       `json:"last_active"`
	Todo       *Todo         `json:"todo"`
	Usage      *Usage        `json:"usage"`
	Context    *Context      `json:"context"`
	Health     []Concern     `json:"health"`
	CPUPercent *float64      `json:"cpu_percent"`
	RSSBytes   *int64        `json:"rss_bytes"`
	Ports      []int         `json:"ports"`
	Processes  []Process     `json:"processes"`
	Subagents  []Subagent    `json:"subagents"`
}

// Detail is what `show --json` prints: a session with more keys.
type Detail struct {
	Schema int `json:"schema"`
	Session
	Version    *string    `json:"version"`
	Transcript *string    `json:"transcript"`
	LastPrompt *string    `json:"last_prompt"`
	LastReply  *string    `json:"last_reply"`
	Evidence   []Evidence `json:"evidence"`
}

// Prompt is what a waiting session asks.
type Prompt struct {
	ID         string     `json:"id"`
	Text       string     `json:"text"`
	Detail     *string    `json:"detail"`
	Answerable bool       `json:"answerable"`
	Options    []Option   `json:"options"`
	Questions  []Question `json:"questions"`
}

// Question is one of a multiple-choice prompt's.
type Question struct {
	Text    string   `json:"text"`
	Several bool     `json:"several"`
	Options []Option `json:"options"`
}

// Option is one answer to a prompt.
type Option struct {
	ID    string `json:"id"`
	Label string `json:"label"`
}

// Terminal is where a session runs.
type Terminal struct {
	Kind     *string `json:"kind"`
	Server   *string `json:"server"`
	Pane     *string `json:"pane"`
	Location *string `json:"location"`
	TTY      *string `json:"tty"`
}

// ManagedRun is a headless run that flocktop manages.
type ManagedRun struct {
	ID          string          `json:"id"`
	Status      board.RunStatus `json:"status"`
	AllowWrites bool            `json:"allow_writes"`
	ExitCode    *int            `json:"exit_code"`
	Error       *string         `json:"error"`
	Retryable   bool            `json:"retryable"`
}

// Todo is the progress of a to-do list.
type Todo struct {
	Done  int `json:"done"`
	Total int `json:"total"`
}

// Usage is tokens and their cost.
type Usage struct {
	Input          int64    `json:"input"`
	CacheWrite     int64    `json:"cache_write"`
	CacheRead      int64    `json:"cache_read"`
	Output         int64    `json:"output"`
	Total          int64    `json:"total"`
	CostUSD        *float64 `json:"cost_usd"`
	UnpricedTokens int64    `json:"unpriced_tokens"`
}

// Context is how full the context window is.
type Context struct {
	Used    int64  `json:"used"`
	Window  *int64 `json:"window"`
	Usable  *int64 `json:"usable"`
	Percent *int   `json:"percent"`
}

// Process is one that a session started.
type Process struct {
	PID        int      `json:"pid"`
	PPID       int      `json:"ppid"`
	Command    string   `json:"command"`
	CPUPercent *float64 `json:"cpu_percent"`
	RSSBytes   int64    `json:"rss_bytes"`
	Ports      []int    `json:"ports"`
	Defunct    bool     `json:"defunct"`
	Start      uint64   `json:"start"`
	StartedAt  *string  `json:"started_at"`
	Evidence   *string  `json:"evidence"`
	Host       string   `json:"host,omitzero"` // only if it is another
}

// Subagent is an agent that a session started.
type Subagent struct {
	ID        string         `json:"id"`
	Name      *string        `json:"name"`
	Task      *string        `json:"task"`
	State     board.State    `json:"state"`
	Outcome   *board.Outcome `json:"outcome"`
	Usage     *Usage         `json:"usage"`
	Subagents []Subagent     `json:"subagents"`
}

// Evidence is one thing that was seen.
type Evidence struct {
	Topic   board.Topic `json:"topic"`
	Source  string      `json:"source"`
	Saw     string      `json:"saw"`
	At      *string     `json:"at"`
	Decided bool        `json:"decided"`
}

// FromSession converts a session with all its detail.
func FromSession(s *board.Session) Detail {
	return Detail{
		Schema: Schema, Session: fromSession(s), Version: known(s.Version), Transcript: known(s.Transcript),
		LastPrompt: known(s.LastPrompt), LastReply: known(s.LastReply),
		Evidence: all(s.Evidence, func(e *board.Evidence) Evidence {
			return Evidence{e.Topic, e.Source, e.Saw, moment(e.At), e.Decided}
		}),
	}
}

func fromSession(s *board.Session) Session {
	out := Session{
		ID: s.ID, Agent: s.Agent, Host: s.Host, Stale: s.Stale, ReadOnly: s.ReadOnly, State: s.State, Reason: known(s.Reason), Since: moment(s.Since),
		Unseen: s.Unseen, Dormant: s.Dormant, Hidden: s.Hidden, StartedAt: moment(s.StartedAt), Parent: known(s.Parent), PID: known(s.PID), Link: s.Link,
		Cwd: known(s.Cwd), Project: known(s.Project), Branch: known(s.Branch), Title: known(s.Title), Name: known(s.Name),
		Model: known(s.Model), Setup: fromSetup(&s.Setup), Resume: fromCommand(s.Resume), LastAction: known(s.LastAction), LastActive: moment(s.LastActive),
		Todo: (*Todo)(s.Todo), Usage: fromUsage(s.Usage), CPUPercent: tenths(s.CPUPercent), RSSBytes: s.RSSBytes, Ports: s.Ports,
		Health:    all(s.Health, fromConcern),
		Processes: all(s.Processes, fromProcess), Subagents: each(s.Subagents, fromSubagent),
	}
	if p := s.Prompt; p != nil {
		out.Prompt = &Prompt{p.ID, p.Text, known(p.Detail), p.Answerable, all(p.Options, fromOption), all(p.Questions, fromQuestion)}
	}
	if t := s.Terminal; t != nil {
		out.Terminal = &Terminal{known(t.Kind), known(t.Server), known(t.Pane), known(t.Location), known(t.TTY)}
	}
	if r := s.Run; r != nil {
		out.Run = &ManagedRun{r.ID, r.Status, r.AllowWrites, r.ExitCode, known(r.Error), r.Retryable()}
	}
	if c := s.Context; c != nil {
		if out.Context = (&Context{Used: c.Used}); c.Window > 0 {
			out.Context.Window, out.Context.Usable, out.Context.Percent = &c.Window, new(c.Limit()), &c.Percent
		}
	}
	return out
}

func fromOption(o *board.Option) Option { return Option(*o) }

func fromQuestion(q *board.Choice) Question {
	return Question{q.Text, q.Several, all(q.Options, fromOption)}
}

func fromUsage(u *board.Usage) *Usage {
	if u == nil {
		return nil
	}
	return &Usage{u.Input, u.CacheWrite, u.CacheRead, u.Output, u.Total(), u.CostUSD, u.UnpricedTokens}
}

func fromProcess(p *board.Process) Process {
	return Process{p.PID, p.PPID, p.Command, tenths(p.CPUPercent), p.RSSBytes, p.Ports, p.Defunct, p.Start, moment(p.StartedAt), known(p.Evidence), p.Remote}
}

func fromSubagent(s *board.Subagent) Subagent {
	return Subagent{s.ID, known(s.Name), known(s.Task), s.State, known(s.Outcome), fromUsage(s.Usage), all(s.Subagents, fromSubagent)}
}
