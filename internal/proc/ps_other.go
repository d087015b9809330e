//go:build !linux && !darwin

package proc

import "errors"

func throughPS() (System, error) {
	return nil, errors.New(ReaderVariable + "=ps works only on Linux and macOS")
}
