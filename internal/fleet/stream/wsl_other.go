//go:build !windows

package stream

// HasWSL is true only on Windows.
func HasWSL() bool { return false }
