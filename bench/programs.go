//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"

	"github.com/flocktop/flocktop/internal/fleet/bus/bustest"
)

func findPrograms(names []string) error {
	var missing []error
	for _, name := range names {
		if _, err := exec.LookPath(name); err == nil {
			continue
		}
		if _, err := bustest.Program(); name == natsServer && err == nil {
			continue
		}
		if name == ccusage {
			missing = append(missing, fmt.Errorf("ccusage is not on the PATH:\n  %s", installCcusage))
			continue
		}
		pkg := name
		if name == "ps" {
			pkg = "procps"
		}
		missing = append(missing, fmt.Errorf("%s is not installed; on Debian or Ubuntu: sudo apt install %s", name, pkg))
	}
	return errors.Join(missing...)
}

// provide installs the prebuilt binary at path, or else one that it builds of a package. It writes in small pieces, as a package
// manager does: one large write would leave huge pages in the cache, with which a program starts sooner and seems larger.
func provide(ctx context.Context, pkg, prebuilt, path string) error {
	if prebuilt == "" {
		prebuilt = path + ".built"
		if err := buildProgram(ctx, pkg, prebuilt); err != nil {
			return err
		}
	}
	program, err := os.ReadFile(prebuilt)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o700)
	if err != nil {
		return err
	}
	for piece := range slices.Chunk(program, 64<<10) {
		if _, err = file.Write(piece); err != nil {
			break
		}
	}
	return errors.Join(err, file.Close())
}

func buildProgram(ctx context.Context, pkg, path string) error {
	progress("building %s", pkg)
	build := exec.CommandContext(ctx, "go", "build", "-trimpath", "-o", path, pkg)
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("build %s: %w\n%s", pkg, err, output)
	}
	return nil
}
