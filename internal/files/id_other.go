//go:build !unix

package files

import "io/fs"

func fileID(fs.FileInfo) uint64 { return 0 }
