package hook_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/flocktop/flocktop/internal/store"
)

func TestAHookThatGetsNoTurnGivesUpAndSaysSo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := newDesk(t)
		unlock, err := store.LockFolder(string(d.Folder))
		if err != nil {
			t.Fatal(err)
		}
		defer unlock()
		began := time.Now()
		d.send("tool", `{"event":"Stop","id":"1"}`)
		if last, took := d.Folder.LastRefusal(), time.Since(began); !strings.Contains(last.Why, "no turn within 2 s") || took != 2*time.Second {
			t.Errorf("after %v, the refusal is %+v", took, last)
		}
	})
}

func TestAFloodOfSessionsIsRefusedAndTheKnownOnesGoOn(t *testing.T) {
	d := newDesk(t)
	d.send("tool", `{"event":"Stop","id":"first"}`)
	live := func() []string {
		paths, _ := filepath.Glob(filepath.Join(d.Folder.Live(), "*"))
		return paths
	}
	record, err := os.ReadFile(live()[0])
	for i := 0; i < 998 && err == nil; i++ {
		err = os.WriteFile(filepath.Join(d.Folder.Live(), fmt.Sprint(i, ".jsonl")), record, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, id := range []string{"last", "one too many", "first"} {
		d.send("tool", `{"event":"Stop","id":"`+id+`"}`)
	}
	if last := d.Folder.LastRefusal(); len(live()) != 1000 || last.Count != 1 || !strings.Contains(last.Why, "1000 live sessions") {
		t.Errorf("there are %d records, and the refusal is %+v", len(live()), last)
	}
}
