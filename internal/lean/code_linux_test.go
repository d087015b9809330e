package lean

import (
	"fmt"
	"slices"
	"testing"
)

func TestOnlyPagesThatTheFileStillHoldsAreDropped(t *testing.T) {
	mapping := func(heading string, anonymous, swapped int) string {
		return fmt.Sprintf("%s\nRss: 64 kB\nAnonymous: %d kB\nSwap: %d kB\nVmFlags: rd mr\n", heading, anonymous, swapped)
	}
	smaps := mapping("1000-3000 r-xp 00000000 fe:00 7 /opt/my tools/flocktop", 0, 0) +
		mapping("3000-4000 r--p 00002000 fe:00 7 /opt/relocated", 4, 0) +
		mapping("4000-5000 r--p 00003000 fe:00 7 /opt/relocated-and-swapped", 0, 4) +
		mapping("5000-6000 rw-p 00004000 fe:00 7 /opt/data", 0, 0) +
		mapping("6000-7000 r--p 00000000 00:00 0", 0, 0) +
		mapping("7000-8000 r-xp 00000000 00:00 0 [vdso]", 0, 0)
	if got, want := untouched(smaps), []region{{0x1000, 0x3000}}; !slices.Equal(got, want) {
		t.Errorf("got %x, want %x", got, want)
	}
}
