//go:build !linux && !darwin

package proc

import (
	"fmt"
	"runtime"
)

// Native returns this machine's system.
func Native() (System, error) {
	return nil, fmt.Errorf("%s is not supported yet: flocktop reads sessions only on Linux and macOS (`flocktop demo` works everywhere)", runtime.GOOS)
}
