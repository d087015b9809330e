package rig

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
)

// These tell a story where the binaries are.
const (
	binaryVariable  = "E2E_BINARY"
	watcherVariable = "E2E_WATCHER"
)

// binaries are flocktop as users get it, and as the story's watcher runs it: with the race detector, if the tests have it.
type binaries struct{ plain, watcher string }

// binaryDir is set once the binary is being built.
var binaryDir string

// buildBinaries builds flocktop on first use.
var buildBinaries = sync.OnceValues(func() (built binaries, err error) {
	module, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}").Output()
	if err != nil {
		return built, fmt.Errorf("find the module: %w", err)
	}
	root := strings.TrimSpace(string(module))
	if err := dependOnSources(root); err != nil {
		return built, err
	}
	if binaryDir, err = os.MkdirTemp("", "flocktop-e2e"); err != nil {
		return built, err
	}
	plain := filepath.Join(binaryDir, "flocktop")
	if err := build(root, plain, "CGO_ENABLED=0", "-race=false"); err != nil || !hasRaceDetector() {
		return binaries{plain, plain}, err
	}
	watcher := filepath.Join(binaryDir, "race", "flocktop")
	return binaries{plain, watcher}, build(root, watcher, "CGO_ENABLED=1", "-race")
})

func build(root, binary, variable, flag string) error {
	command := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-w", flag, "-o", binary, ".")
	command.Dir, command.Env = root, append(os.Environ(), variable)
	if out, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("build flocktop: %w\n%s", err, out)
	}
	return nil
}

func removeBinary() {
	if binaryDir != "" {
		os.RemoveAll(binaryDir)
	}
}

func hasRaceDetector() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// dependOnSources lists the product's folders. go test replays a cached result until something that the test
// itself opened has changed, and it does not see what a child process, such as the compiler, reads.
func dependOnSources(root string) error {
	if _, err := os.Stat(filepath.Join(root, "main.go")); err != nil {
		return err
	}
	if _, err := os.Stat(filepath.Join(root, "go.mod")); err != nil {
		return err
	}
	return filepath.WalkDir(filepath.Join(root, "internal"), func(_ string, _ fs.DirEntry, err error) error { return err })
}
