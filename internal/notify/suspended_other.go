//go:build !linux && !darwin

package notify

// suspended is never known here.
func suspended(int) bool { return false }
