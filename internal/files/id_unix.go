//go:build unix

package files

import (
	"io/fs"
	"syscall"
)

func fileID(info fs.FileInfo) uint64 {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return stat.Ino
	}
	return 0
}
