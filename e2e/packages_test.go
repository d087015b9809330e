package e2e

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/flocktop/flocktop/e2e/rig"
	"github.com/flocktop/flocktop/internal/sandbox"
)

func TestEachWayToInstallGivesABoard(t *testing.T) {
	rig.StoryWith(t, func(dir string) { installBothWays(t, dir) }, func(w *rig.World, dir string) {
		w.Run("cp", "/bin/sleep", sandbox.Home+"/aider")
		tmux := w.Tmux(rig.DefaultServer)
		tmux.Open(sandbox.Home).Type(sandbox.Home+"/aider", "infinity")
		for _, program := range []string{"go/bin/flocktop", "deb/usr/bin/flocktop"} {
			board := tmux.Open(sandbox.Home)
			board.Type(filepath.Join(dir, program))
			board.UntilMatches(`unknown.*aider +home`)
		}
		for path, words := range map[string]string{
			"man/man1/flocktop.1":                     "inbox for AI coding agents",
			"man/man1/flocktop-kill.1":                "TERM first",
			"bash-completion/completions/flocktop":    "__start_flocktop",
			"zsh/vendor-completions/_flocktop":        "#compdef flocktop",
			"fish/vendor_completions.d/flocktop.fish": "complete -c flocktop",
			"doc/flocktop/copyright":                  "MIT License",
		} {
			if content, err := os.ReadFile(filepath.Join(dir, "deb/usr/share", path)); !strings.Contains(string(content), words) {
				w.Errorf("the package's %s lacks %q: %v", path, words, err)
			}
		}
	})
}

// installBothWays works in a clone, which has only what git would give a user.
func installBothWays(t *testing.T, dir string) {
	rig.Need(t, "git", "apt-get install git")
	rig.Need(t, "dpkg-deb", "apt-get install dpkg")
	rig.Need(t, "goreleaser", "micromamba install -c conda-forge goreleaser")
	if runtime.GOARCH != "amd64" {
		t.Skip("the one target that is packaged is linux/amd64")
	}
	run := func(in string, argv ...string) {
		t.Helper()
		command := exec.CommandContext(t.Context(), argv[0], argv[1:]...)
		command.Dir = in
		command.Env = append(os.Environ(), "GOBIN="+filepath.Join(dir, "go/bin"), "ONE_TARGET=1", "CGO_ENABLED=0", "GIT_CONFIG_GLOBAL=/dev/null")
		if out, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%q: %v\n%s", argv, err, out)
		}
	}
	// A repository of its own has the edits that are not committed yet.
	origin, clone := filepath.Join(t.TempDir(), "flocktop.git"), filepath.Join(t.TempDir(), "flocktop")
	run("", "git", "init", "--bare", origin)
	run("..", "git", "--git-dir", origin, "--work-tree", ".", "add", "--all")
	run("..", "git", "--git-dir", origin, "--work-tree", ".", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "Test")
	run("", "git", "clone", "file://"+origin, clone)

	run(clone, "go", "install", ".")
	run(clone, "goreleaser", "release", "--snapshot")
	sums, _ := os.ReadFile(filepath.Join(clone, "dist", "checksums.txt"))
	for _, ending := range []string{".tar.gz", ".rpm", ".deb"} {
		made, _ := filepath.Glob(filepath.Join(clone, "dist", "*"+ending))
		if len(made) != 1 {
			t.Fatalf("want one %s, got %q", ending, made)
		}
		content, err := os.ReadFile(made[0])
		if line := fmt.Sprintf("%x  %s\n", sha256.Sum256(content), filepath.Base(made[0])); err != nil || !strings.Contains(string(sums), line) {
			t.Errorf("checksums.txt lacks %q: %v", line, err)
		}
		if ending == ".deb" {
			run("", "dpkg-deb", "--extract", made[0], filepath.Join(dir, "deb"))
		}
	}
}
