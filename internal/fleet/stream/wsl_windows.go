package stream

import "golang.org/x/sys/windows/registry"

// HasWSL reports whether the user has any distribution of WSL. It starts no process.
func HasWSL() bool {
	key, err := registry.OpenKey(registry.CURRENT_USER, `Software\Microsoft\Windows\CurrentVersion\Lxss`, registry.READ)
	if err != nil {
		return false
	}
	defer key.Close()
	info, err := key.Stat()
	return err == nil && info.SubKeyCount > 0
}
