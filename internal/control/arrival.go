package control

import (
	"os/exec"
	"strings"

	"github.com/flocktop/flocktop/internal/terminal"
	"github.com/flocktop/flocktop/internal/text"
)

// Arrival is the result of a jump.
type Arrival struct {
	// Message says where the session was brought to the front.
	Message string
	// Approximate means that the user may have to look for it. Message says why.
	Approximate bool
	// Attach is set when no terminal shows the session. The front end
	// runs it in its own terminal, and resumes when it exits.
	Attach *exec.Cmd
}

func arrivalOf(trip terminal.Trip) Arrival {
	message := "went there"
	if len(trip.Steps) > 0 {
		message = "went to " + strings.Join(trip.Steps, ", in ")
	}
	if trip.Commanded {
		message += ", by your command"
	}
	if len(trip.Doubts) > 0 {
		message += ", but " + strings.Join(trip.Doubts, "; ")
	}
	return Arrival{Message: text.Visible(message), Approximate: len(trip.Doubts) > 0}
}
