package settings

import "golang.org/x/sys/windows"

// shortPath returns the 8.3 form of a path, which has no spaces, if its drive keeps one.
func shortPath(path string) string {
	long, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return path
	}
	var short [windows.MAX_PATH]uint16
	if size, err := windows.GetShortPathName(long, &short[0], windows.MAX_PATH); err != nil || size >= windows.MAX_PATH {
		return path
	}
	return windows.UTF16ToString(short[:])
}
