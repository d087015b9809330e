// Package lean tunes this process's use of memory and processors to the work ahead.
package lean

import (
	"runtime"
	"runtime/debug"
	"sync/atomic"
)

var oneProcessor atomic.Bool

// ForAMoment suits a command that looks once and exits. A usual run then ends before its first collection.
func ForAMoment() { debug.SetGCPercent(400) }

// ForTheLedger has the collector work harder before a reading of all history reaches 100 MB.
func ForTheLedger() { debug.SetMemoryLimit(56 << 20) }

// ForWeeks suits a process that mostly sleeps. With one processor, each wake-up stirs one thread instead of several.
func ForWeeks() {
	runtime.GOMAXPROCS(1)
	oneProcessor.Store(true)
	debug.SetGCPercent(65)
	dropCode()
}

// GiveWay lets a key be answered in the middle of long work, after ForWeeks. With more processors it would only wake one.
func GiveWay() {
	if oneProcessor.Load() {
		runtime.Gosched()
	}
}
