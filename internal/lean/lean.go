// Package lean tunes this process's use of memory and processors to the work ahead.
package lean

import (
	"runtime"
	"runtime/debug"
)

// ForAMoment suits a command that looks once and exits. A usual run then ends before its first collection.
func ForAMoment() { debug.SetGCPercent(400) }

// ForTheLedger has the collector work harder before a reading of all history reaches 100 MB.
func ForTheLedger() { debug.SetMemoryLimit(56 << 20) }

// ForWeeks suits a process that mostly sleeps. With one processor, each wake-up stirs one thread instead of several.
func ForWeeks() {
	runtime.GOMAXPROCS(1)
	debug.SetGCPercent(65)
	dropCode()
}
