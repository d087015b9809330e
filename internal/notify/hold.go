// Package notify turns a stream of Boards into alerts.
package notify

import (
	"os"
	"time"
)

// Hold takes the lock, unless another process has it.
func Hold(stateDir, command string) (release func(), held bool) {
	l := &lock{folder: folderIn(stateDir)}
	held, _ = l.take(Holder{PID: os.Getpid(), Command: command, Since: time.Now()})
	return l.release, held && l.held()
}
