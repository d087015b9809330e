package agent

// Starter is an Agent whose program is not called as it is. One with no program returns "".
type Starter interface {
	Program() string
}

// Program returns the command that starts a session of an agent, or "".
func Program(a Agent) string {
	if starter, ok := a.(Starter); ok {
		return starter.Program()
	}
	if carded, ok := a.(Carded); ok && carded.Card().Level == LocalModel {
		return ""
	}
	return a.Name()
}

// Headless is an Agent that can work on one prompt with no terminal, and print its events as lines of JSON.
type Headless interface {
	// Invoke says how to run a job. Unless that allows writes, the model must be unable to change anything, whatever the user's settings permit.
	Invoke(job Job) Invocation
	// Hear reads one line of its output.
	Hear(line []byte) Heard
}

// Job is a managed run. Its prompt is on the agent's standard input, and never on a command line.
type Job struct {
	Model       string // may be empty
	AllowWrites bool
	PromptFile  string // for an agent that does not read its input
	PolicyFile  string // where Invocation.Policy is put
}

// ModelFlag is the argument that chooses the job's model, if it has one.
func (j Job) ModelFlag() []string {
	if j.Model == "" {
		return nil
	}
	return []string{"--model=" + j.Model}
}

// Invocation is what an agent's program is given.
type Invocation struct {
	Args   []string
	Env    []string // NAME=value pairs, over ours
	Policy string
}

// Heard is what one event tells of a run. All of it may be empty.
type Heard struct {
	Session string // the agent's own id
	Failure string // why the run as a whole fails
}
