package ledger

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"sync"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/board"
)

const homeVariable, stateVariable = "LEDGER_TEST_HOME", "LEDGER_TEST_STATE"

// writer is this test run again, to update the ledger in many small transactions. It prints a line for each parcel.
func (d *desk) writer() (*exec.Cmd, *bufio.Scanner) {
	child := exec.CommandContext(d.Context(), os.Args[0], "-test.run=^"+d.Name()+"$")
	child.Env = append(os.Environ(), homeVariable+"="+d.home, stateVariable+"="+d.state)
	out, err := child.StdoutPipe()
	if err == nil {
		err = child.Start()
	}
	if err != nil {
		d.Error(err)
	}
	return child, bufio.NewScanner(out)
}

func TestKillsAndRivalsLoseAndDoubleNothing(t *testing.T) {
	if home := os.Getenv(homeVariable); home != "" {
		d := &desk{T: t, home: home, state: os.Getenv(stateVariable), limits: limits{stride: 4000, entries: 10, files: 5}}
		d.run(Update{Stores: storesIn(home), Now: time.Now(), Progress: func(Progress) { fmt.Println() }})
		return
	}
	const files, each = 12, 400
	d := newDesk(t)
	for i := range files { // each repeats half of the one before
		d.append(transcriptOf(fmt.Sprint(i)), replies(i*each/2, each))
	}
	const want = (files + 1) * each / 2

	var rivals sync.WaitGroup
	killed := make([]int, 3)
	for rival := range killed {
		rivals.Go(func() {
			dice := rand.New(rand.NewPCG(uint64(rival), 0))
			for range 8 {
				child, parcels := d.writer()
				for n := dice.IntN(6); n > 0 && parcels.Scan(); n-- {
					if parcels.Text() != "" && parcels.Text() != "PASS" {
						t.Errorf("a writer says: %s", parcels.Text())
					}
				}
				time.Sleep(time.Duration(dice.IntN(5000)) * time.Microsecond) // to land anywhere in a transaction
				_ = child.Process.Kill()
				if child.Wait() != nil {
					killed[rival]++
				}
			}
		})
	}
	rivals.Wait()
	if got := d.totals(board.ByAgent)["claude"]; got == 0 || got >= want || killed[0] == 0 {
		t.Fatalf("%v kills left %d of %d responses, so they tested nothing", killed, got, want)
	}
	for range killed {
		rivals.Go(func() {
			child, parcels := d.writer()
			said := ""
			for parcels.Scan() {
				said += parcels.Text()
			}
			if err := child.Wait(); err != nil {
				t.Errorf("a writer failed: %v: %s", err, said)
			}
		})
	}
	rivals.Wait()
	equal(t, "the sums", d.totals(board.ByAgent)["claude"], want)
	d.with(func(l *Ledger) {
		equal(t, "the responses", l.number("SELECT sum(input) FROM responses"), want)
		equal(t, "soundness", l.number("SELECT integrity_check = 'ok' FROM pragma_integrity_check"), 1)
	})
}
