package hook

import (
	"os"
	"slices"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/store"
)

// summonEvery gives a watcher time to take its lock, and paces one that cannot start.
const summonEvery = 3 * time.Second

// MaySummon reports whether it is this hook's turn to start a watcher. Of a burst, one gets it.
func (f Folder) MaySummon(now time.Time) bool {
	unlock, err := store.LockFolder(string(f))
	if err != nil {
		return false
	}
	defer unlock()
	log := store.Log(f.join("summoned"))
	line, _ := log.Last()
	if last, err := time.Parse(time.RFC3339Nano, string(line)); err == nil && now.Sub(last).Abs() < summonEvery {
		return false
	}
	return log.Supersede(now.UTC().AppendFormat(nil, time.RFC3339Nano)) == nil
}

// Detach starts a program that has nothing of the agent's: no pipe for the agent
// to wait on, no marker, secret or folder, and no place among its processes.
func Detach(program string, args ...string) error {
	command := detached(program, args)
	command.Env = slices.DeleteFunc(os.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return !belongsToUser(strings.ToUpper(name))
	})
	return start(command)
}

// belongsToUser reports whether a variable is needed to reach the user's files, desktop and network.
func belongsToUser(name string) bool {
	for _, prefix := range [...]string{"XDG_", "LC_", "FLOCKTOP_", "SSL_CERT_"} {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return slices.Contains([]string{
		"HOME", "USER", "LOGNAME", "PATH", "SHELL", "LANG", "TZ", "TMPDIR", "TMUX_TMPDIR",
		"DISPLAY", "XAUTHORITY", "WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS", "SWAYSOCK", "HYPRLAND_INSTANCE_SIGNATURE",
		"PULSE_SERVER", "WSL_INTEROP", "WSL_DISTRO_NAME", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY",
		"USERPROFILE", "SYSTEMROOT", "APPDATA", "LOCALAPPDATA", "PATHEXT", "TEMP", "TMP",
	}, name)
}
