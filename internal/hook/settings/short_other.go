//go:build !windows

package settings

func shortPath(path string) string { return path }
