package proc

import (
	"bytes"
	"os"
	"strconv"
)

// Suspended reports whether a process is stopped, as by Ctrl-Z.
func Suspended(pid int) bool {
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	// The name may itself contain ')', so the state follows the last one.
	return bytes.HasPrefix(stat[bytes.LastIndexByte(stat, ')')+1:], []byte(" T"))
}
