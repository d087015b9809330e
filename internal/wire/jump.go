package wire

// Jump is the result of going to a session.
type Jump struct {
	Schema  int    `json:"schema"`
	Session string `json:"session"`
	Exact   bool   `json:"exact"` // if not, Message says why
	Message string `json:"message"`
}
