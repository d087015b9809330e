package lean

import (
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// dropCode unmaps the program's pages, most of which only start-up needed. The rest come back from the page cache.
func dropCode() {
	smaps, _ := os.ReadFile("/proc/self/smaps")
	for _, r := range untouched(string(smaps)) {
		_, _, _ = unix.Syscall(unix.SYS_MADVISE, r.start, r.end-r.start, unix.MADV_DONTNEED)
	}
}

type region struct{ start, end uintptr }

// untouched returns the read-only mappings of files that hold no page of their own, such as a relocation or a breakpoint.
func untouched(smaps string) (regions []region) {
	var candidate *region
	for line := range strings.Lines(smaps) {
		fields := strings.Fields(line)
		if len(fields) < 2 {
			continue
		}
		if from, to, isHeading := strings.Cut(fields[0], "-"); isHeading {
			start, _ := strconv.ParseUint(from, 16, 64)
			end, _ := strconv.ParseUint(to, 16, 64)
			if candidate = nil; len(fields) > 5 && fields[5][0] == '/' && (fields[1] == "r-xp" || fields[1] == "r--p") {
				candidate = &region{uintptr(start), uintptr(end)}
			}
		} else if candidate != nil && (fields[0] == "Anonymous:" || fields[0] == "Swap:") {
			if fields[1] != "0" {
				candidate = nil
			} else if fields[0] == "Swap:" { // it comes second
				regions = append(regions, *candidate)
			}
		}
	}
	return regions
}
