//go:build !linux && !darwin && !windows

package proc

import (
	"fmt"
	"runtime"
)

// Native returns this machine's system.
func Native() (System, error) {
	return nil, fmt.Errorf("%s is not supported yet: flocktop reads sessions only on Linux, macOS and Windows (`flocktop demo` works everywhere)", runtime.GOOS)
}
