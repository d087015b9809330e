package agent

// Failures counts what has gone wrong in a row. A call that the user or a rule refused is neither a failure nor a success.
type Failures struct {
	Tools    int // since the last call that worked, in this turn
	Requests int // since the model last answered
}

// ToolFailed notes a call that ran, and failed.
func (c *Conversation) ToolFailed() { c.Failures.Tools++ }

// ToolWorked notes a call that succeeded.
func (c *Conversation) ToolWorked() { c.Failures.Tools = 0 }

// Retry notes a request that failed, and is being tried again.
func (c *Conversation) Retry() {
	c.Phase = Retrying
	c.Failures.Requests++
}
