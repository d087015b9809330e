// Package rig runs a story: a test in which the built flocktop watches real agents, in real tmux, in a sandbox.
//
// It knows flocktop only as a user does, by its command line and its output.
package rig

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/sandbox"
)

// storyLimit ends a story that hangs somewhere other than in a wait, each of which has its own deadline.
const storyLimit = 6 * time.Minute

// Main is the TestMain of a package of stories.
func Main(m *testing.M) {
	defer removeBinary()
	m.Run()
}

// Story runs the calling test again in a sandbox of its own, and there calls tell.
// It is the only way to a World, so no test can start flocktop or an agent on the real machine.
func Story(t *testing.T, tell func(w *World)) {
	t.Helper()
	StoryWith(t, nil, func(w *World, _ string) { tell(w) })
}

// preparedVariable tells a story where its folder is.
const preparedVariable = "E2E_PREPARED"

// StoryWith is Story, after prepare has filled a folder outside the sandbox, where there is a compiler and a network.
func StoryWith(t *testing.T, prepare func(dir string), tell func(w *World, dir string)) {
	t.Helper()
	story(t, false, prepare, tell)
}

// AdminStory is Story for a user who may break the sandbox: mount file systems, and lower the kernel's limits.
func AdminStory(t *testing.T, tell func(w *World)) {
	t.Helper()
	story(t, true, nil, func(w *World, _ string) { tell(w) })
}

func story(t *testing.T, admin bool, prepare func(dir string), tell func(w *World, dir string)) {
	t.Helper()
	if sandbox.Inside() {
		tell(newWorld(t), os.Getenv(preparedVariable))
		return
	}
	if testing.Short() {
		t.Skip("end-to-end tests are not short")
	}
	if err := sandbox.Available(); err != nil {
		skipUnlessCI(t, err.Error()+"\nSee docs/testing.md.")
	}
	built, err := buildBinaries()
	if err != nil {
		t.Fatal(err)
	}
	t.Parallel()
	options := sandboxOptions(built)
	options.Admin = admin
	if prepare != nil {
		dir := t.TempDir()
		prepare(dir)
		options.Share, options.Env = append(options.Share, dir), append(options.Env, preparedVariable+"="+dir)
	}

	ctx, cancel := context.WithTimeout(t.Context(), storyLimit+patience)
	defer cancel()
	out, err := sandbox.Command(ctx, options,
		"-test.v", "-test.run="+onlyTest(t.Name()), "-test.timeout="+storyLimit.String()).CombinedOutput()
	switch report := string(out); {
	case err == nil && strings.Contains(report, "--- SKIP: "+t.Name()+" "):
		skipUnlessCI(t, report)
	case err != nil || !strings.Contains(report, "--- PASS: "+t.Name()+" "):
		t.Fatalf("in the sandbox: %v\n%s", err, report)
	}
}

func sandboxOptions(built binaries) sandbox.Options {
	path := []string{binaryDir, os.Getenv("PATH")}
	opts := sandbox.Options{
		Share: []string{binaryDir},
		Env: []string{
			binaryVariable + "=" + built.plain, watcherVariable + "=" + built.watcher, "GORACE=atexit_sleep_ms=0 log_path=" + raceLog,
			"NODE_COMPILE_CACHE=/tmp/node-cache", // an agent's later starts cost less
		},
	}
	if dir, ok := installedAgents(); ok {
		path = append([]string{agentsBin(dir), filepath.Join(dir, "node", "bin")}, path...)
		opts.Share = append(opts.Share, dir)
		opts.Env = append(opts.Env, agentsVariable+"="+dir)
	}
	opts.Env = append(opts.Env, "PATH="+strings.Join(path, string(os.PathListSeparator)))
	return opts
}

func onlyTest(name string) string {
	return "^" + strings.ReplaceAll(regexp.QuoteMeta(name), "/", "$/^") + "$"
}

// skipUnlessCI fails in CI, where a skipped story would pass unnoticed for ever.
func skipUnlessCI(t *testing.T, why string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatal(why)
	}
	t.Skip(why)
}
