package agent

import "time"

// PluginHost is a HookInstaller that loads code from its home folder, and has some of flocktop's to load.
type PluginHost interface {
	// Plugin returns the plugin that calls this flocktop.
	Plugin(program string) Plugin
}

// Plugin is files that an agent finds by their place, with no change to its settings.
type Plugin struct {
	Path  string            // within a home: a file or a folder that is flocktop's alone
	Files map[string][]byte // by their path within Path; "." if that is the one file
	// Litter is what the agent itself may write within Path.
	Litter []string
	// Use tells the user what it is good for.
	Use string
}

// StatusLineHost is a HookInstaller that shows what a command prints. Its settings have
// {"statusLine": {"type": "command", "command": …, "refreshInterval": seconds}}.
type StatusLineHost interface {
	// ReadStatus makes what it can of the command's stdin.
	ReadStatus(input []byte, userHome string, getenv func(string) string) Status
}

// Status is what an agent tells its status line.
type Status struct {
	Session string // the agent's own id
	Home    string // its folder, which stands for one account
	Limits  map[string]Limit
}

// Limit is how much of one of a plan's windows, such as "five_hour", is used.
type Limit struct {
	UsedPercent float64
	ResetsAt    time.Time
}
