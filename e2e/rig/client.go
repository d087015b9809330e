package rig

// BilledTo checks the token counts against all that the model has billed to a client of its Chat Completions API.
func (w *World) BilledTo(client string) Check {
	return (&Agent{Pane: &Pane{w: w}, SessionID: client}).UsageAsBilled()
}

// ContextOf checks that the context is the model's last request and reply to such a client.
func (w *World) ContextOf(client string, window int64) Check {
	return func(s Session) error {
		used := w.Model.LastReply(client).Total()
		return HasContext(Context{Used: used, Window: window, Percent: int((100*used + window/2) / window)})(s)
	}
}
