package wine

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
)

// This file makes up for what Debian 12's Wine 8.0 lacks.

// addRandomLibrary supplies the library without which Go's runtime does not start.
func addRandomLibrary(system32 string) error {
	const name = "bcryptprimitives.dll"
	if _, err := os.Stat(filepath.Join(system32, name)); err == nil {
		return nil
	}
	return os.WriteFile(filepath.Join(system32, name), forwardingDLL(name, "ProcessPrng", "advapi32.SystemFunction036"), 0o600)
}

// hidePlaceholders has the SQLite library manage its memory as on Windows before 2018, by misspelling a
// function that it looks for. Wine has the functions for placeholders in memory, but they fail.
func hidePlaceholders(program string) error {
	data, err := os.ReadFile(program)
	if err != nil {
		return err
	}
	return os.WriteFile(program, bytes.ReplaceAll(data, []byte("VirtualAlloc2"), []byte("VirtualAllocX")), 0o700)
}

// deleteTheOldWay returns an overlay that throws Go's own switch in a package's tests. Wine refuses the newer way to
// delete a file with an error that os.RemoveAll does not expect, and so each t.TempDir would fail its test.
func deleteTheOldWay(scratch, name, folder string) (overlay string, err error) {
	const code = `
import _ "unsafe"

//go:linkname deleteatFallback internal/syscall/windows.TestDeleteatFallback
var deleteatFallback bool

func init() { deleteatFallback = true }
`
	source, overlay := filepath.Join(scratch, "source"), filepath.Join(scratch, "overlay.json")
	listing, err := json.Marshal(struct{ Replace map[string]string }{map[string]string{filepath.Join(folder, "under_wine_test.go"): source}})
	return overlay, errors.Join(err, os.WriteFile(source, []byte("package "+name+code), 0o600), os.WriteFile(overlay, listing, 0o600))
}
