package web

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/demo"
)

func TestTheClient(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("node"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("needs Node.js")
	}
	dir := t.TempDir() // where Node takes a .js file for a module
	entrance, err := Listen("127.0.0.1:0", nil, false)
	if err = errors.Join(err,
		os.CopyFS(dir, pageFiles), os.CopyFS(filepath.Join(dir, "testdata"), os.DirFS("testdata")),
		os.WriteFile(filepath.Join(dir, "package.json"), []byte(`{"type":"module"}`), 0o600),
	); err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithTimeout(t.Context(), 2*patience)
	defer stop()
	options, served := Options{Token: NewToken(), Now: time.Now}, make(chan error)
	go func() { served <- Serve(ctx, entrance, demo.New(ctx), options) }()

	script := filepath.Join(dir, "testdata", "client.mjs")
	output, err := exec.CommandContext(ctx, "node", script, strings.TrimSpace(entrance.Invitation(options))).CombinedOutput()
	stop()
	if err = errors.Join(err, <-served); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}
