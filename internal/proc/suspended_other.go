//go:build !linux && !darwin

package proc

// Suspended is never known here.
func Suspended(int) bool { return false }
