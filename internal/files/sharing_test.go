package files_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/flocktop/flocktop/internal/files"
)

func TestAReaderIsInNobodysWay(t *testing.T) {
	path := filepath.Join(t.TempDir(), "transcript")
	if err := os.WriteFile(path, []byte("one"), 0o600); err != nil {
		t.Fatal(err)
	}
	reader, opened, err := files.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	if seen, err := files.Stat(path); err != nil || seen != opened || seen.ID == 0 {
		t.Errorf("by name it is %+v, %v; opened, %+v", seen, err, opened)
	}
	if err := errors.Join(os.WriteFile(path, []byte("two"), 0o600), os.Rename(path, path+".old"), os.WriteFile(path, []byte("new"), 0o600)); err != nil {
		t.Fatal(err)
	}
	if seen, err := files.Stat(path); err != nil || seen.ID == opened.ID {
		t.Errorf("its successor is %+v, %v; it was %+v", seen, err, opened)
	}
	if err := os.Remove(path + ".old"); err != nil {
		t.Fatal(err)
	}
	if data, err := io.ReadAll(reader); string(data) != "two" {
		t.Errorf("read %q, %v", data, err)
	}
}

func TestPathsCompareAsTheSystemDoes(t *testing.T) {
	onWindows := runtime.GOOS == "windows"
	if files.Same(`c:/Users/API`, `\\?\C:\users\api`) != onWindows || files.Within(`/Work/api/x`, `/work/api`) != onWindows {
		t.Error("case and the kind of slash matter everywhere but on Windows")
	}
	if !files.Within("/work/api/x", "/work/api") || files.Within("/work/apis", "/work/api") {
		t.Error("only whole names count")
	}
}
