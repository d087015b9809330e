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

// binaryVariable tells a story where the binary is.
const binaryVariable = "E2E_BINARY"

// binaryDir is set once the binary is being built.
var binaryDir string

// buildBinary builds flocktop on first use, with the race detector if the tests have it.
var buildBinary = sync.OnceValues(func() (string, error) {
	module, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}").Output()
	if err != nil {
		return "", fmt.Errorf("find the module: %w", err)
	}
	root := strings.TrimSpace(string(module))
	if err := dependOnSources(root); err != nil {
		return "", err
	}
	if binaryDir, err = os.MkdirTemp("", "flocktop-e2e"); err != nil {
		return "", err
	}
	binary := filepath.Join(binaryDir, "flocktop")
	build := exec.Command("go", "build", "-buildvcs=false", fmt.Sprintf("-race=%t", hasRaceDetector()), "-o", binary, ".")
	build.Dir = root
	if out, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("build flocktop: %w\n%s", err, out)
	}
	return binary, nil
})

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
