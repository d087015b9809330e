//go:build !linux && !darwin

package terminal

// Cooked cannot be told here.
func Cooked(string) bool { return false }
