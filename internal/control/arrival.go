package control

import "os/exec"

// Arrival is the result of a jump.
type Arrival struct {
	// Message says where the session was brought to the front.
	Message string
	// Attach is set when no terminal shows the session's pane. The front end
	// runs it in its own terminal, and resumes when it exits.
	Attach *exec.Cmd
}
