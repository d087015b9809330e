package proc

import (
	"os"
	"strconv"
)

// Suspended reports whether a process is stopped, as by Ctrl-Z.
func Suspended(pid int) bool {
	line, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	stat, _ := parseStat(line, boots{}, 0) // one that cannot be read is not
	return stat.Stopped
}
