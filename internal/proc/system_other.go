//go:build !linux

package proc

import (
	"fmt"
	"runtime"
)

// Native returns this machine's system.
func Native() (System, error) {
	return nil, fmt.Errorf("%s is not supported yet: flocktop reads sessions only on Linux (`flocktop demo` works everywhere)", runtime.GOOS)
}
