package claude

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/text"
)

func FuzzWhatADialogAsks(f *testing.F) {
	paths, _ := filepath.Glob("testdata/screens-*/*.txt")
	for _, path := range paths {
		screen, _ := os.ReadFile(path)
		f.Add(string(screen))
	}
	f.Fuzz(func(t *testing.T, screen string) {
		d, ok := readDialog(screen)
		if !ok {
			return
		}
		permission := d.describe()
		question, whole := d.question()
		if shown := permission.Text + permission.Detail + question.Text; text.Visible(shown) != shown {
			t.Errorf("%q holds a control character", shown)
		}
		if fits := d.isAbout(&agent.Call{Description: permission}); fits != (d.isPermission() && !d.cut) {
			t.Errorf("its own description fits: %t, on\n%s", fits, screen)
		}
		if whole != (len(question.Questions) == 1) {
			t.Errorf("whole is %t, with the questions %v", whole, question.Questions)
		}
	})
}
