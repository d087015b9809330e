package wine

import (
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/sandbox"
)

const (
	// packagesVariable names other packages to test, as patterns from the module's root.
	packagesVariable = "FLOCKTOP_WINE_PACKAGES"
	// usualPackages do the most that is particular to Windows. Each costs a compilation.
	usualPackages = "./internal/proc ./internal/files ./internal/tail ./internal/store ./e2e/wine"
	// usuallySkipped are their long tests of parsing, which are the same on every system.
	usuallySkipped = "Pieces|Backward|HugeLine|LineLimit"

	// unoptimised halves the time to compile. CI's vet for Windows uses the same flags, and so fills the cache.
	unoptimised = "-gcflags=all=-N -l -dwarf=false"

	builtVariable = "WINE_TEST_BUILT"
	skipVariable  = "WINE_TEST_SKIP"
	prefix        = "/tmp/wine"
)

func TestUnderWine(t *testing.T) {
	if sandbox.Inside() {
		runAll(t, os.Getenv(builtVariable))
		return
	}
	if testing.Short() || runtime.GOARCH != "amd64" {
		t.Skip("Wine is not short, and needs an amd64 machine")
	}
	skip := t.Skip
	if os.Getenv("CI") == "true" {
		skip = t.Fatal
	}
	if findWine() == "" {
		skip("Wine is missing. Install it, for example with: apt-get install wine64")
	}
	if err := sandbox.Available(); err != nil {
		skip(err, "\nSee docs/testing.md.")
	}
	root, err := filepath.Abs("../..")
	must(t, err)
	packages, skipped := os.Getenv(packagesVariable), ""
	if packages == "" {
		packages, skipped = usualPackages, usuallySkipped
	}
	built := build(t, root, strings.Fields(packages))
	out, err := sandbox.Command(t.Context(), sandbox.Options{
		Share: []string{root, built},
		Env: []string{
			builtVariable + "=" + built, skipVariable + "=" + skipped,
			"WINEPREFIX=" + prefix, "WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe=",
		},
	}, "-test.v", "-test.run=^"+t.Name()+"$").CombinedOutput()
	if t.Logf("%s", out); err != nil || !strings.Contains(string(out), "--- PASS: "+t.Name()+" ") {
		t.Fatalf("in the sandbox: %v", err)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// findWine also finds Debian's wine64, which is not on the PATH.
func findWine() string {
	for _, name := range []string{"/usr/lib/wine/wine64", "wine"} {
		if program, err := exec.LookPath(name); err == nil {
			return program
		}
	}
	return ""
}

// build returns a folder with flocktop.exe, and with each package's tests at that package's path.
func build(t *testing.T, root string, packages []string) string {
	// go test replays a cached result until something that the test itself opened has changed.
	must(t, filepath.WalkDir(filepath.Join(root, "internal"), func(_ string, _ fs.DirEntry, err error) error { return err }))
	_, _ = os.ReadDir(".")
	goTool := func(args ...string) string {
		command := exec.CommandContext(t.Context(), "go", args...)
		command.Dir, command.Env = root, append(os.Environ(), "GOOS=windows", "CGO_ENABLED=0")
		var remarks strings.Builder
		command.Stderr = &remarks
		out, err := command.Output()
		if err != nil {
			t.Fatalf("go %q: %v\n%s", args, err, &remarks)
		}
		return string(out)
	}
	built := t.TempDir()
	compile := func(program string, args ...string) {
		goTool(append([]string{args[0], "-buildvcs=false", unoptimised, "-ldflags=-s -w -checklinkname=0", "-o", program}, args[1:]...)...)
		must(t, hidePlaceholders(program))
	}
	compile(filepath.Join(built, "flocktop.exe"), "build", ".")
	list := []string{"list", "-f", "{{if or .TestGoFiles .XTestGoFiles}}{{.Name}} {{.Dir}}{{end}}"}
	for line := range strings.Lines(goTool(append(list, packages...)...)) {
		if name, folder, found := strings.Cut(strings.TrimSpace(line), " "); found {
			overlay, err := deleteTheOldWay(t.TempDir(), name, folder)
			must(t, err)
			compile(filepath.Join(built, strings.TrimPrefix(folder, root), "test.exe"), "test", "-c", "-vet=off", "-overlay", overlay, folder)
		}
	}
	return built
}

func runAll(t *testing.T, built string) {
	if out, err := wine(t, ".", "wineboot", "--init"); err != nil {
		t.Fatalf("wineboot: %v\n%s", err, out)
	}
	must(t, addRandomLibrary(prefix+"/drive_c/windows/system32"))
	t.Setenv("FLOCKTOP_EXE", "Z:"+filepath.Join(built, "flocktop.exe"))
	ran := 0
	err := fs.WalkDir(os.DirFS(built), ".", func(name string, _ fs.DirEntry, err error) error {
		if folder, isTest := strings.CutSuffix(name, "/test.exe"); isTest {
			ran++
			t.Run(folder, func(t *testing.T) {
				out, err := wine(t, "../../"+folder, filepath.Join(built, name), "-test.short", "-test.timeout=4m", "-test.skip="+os.Getenv(skipVariable))
				if err != nil || !strings.HasSuffix(out, "PASS\n") {
					t.Errorf("%v\n%s", err, out)
				}
			})
		}
		return err
	})
	if err != nil || ran == 0 {
		t.Errorf("ran %d packages: %v", ran, err)
	}
}

// wine collects the output in a file: Wine's services would inherit a pipe, and keep it open.
func wine(t *testing.T, folder string, args ...string) (string, error) {
	log, err := os.CreateTemp("", "wine")
	if err != nil {
		return "", err
	}
	defer log.Close()
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	command := sandbox.Exec(ctx, findWine(), args...)
	command.Dir, command.Stdout, command.Stderr = folder, log, log
	err = command.Run()
	out, _ := os.ReadFile(log.Name())
	return string(out), err
}
