//go:build linux

package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/flocktop/flocktop/internal/sandbox"
)

// gauge is something that must stay flat through a soak.
type gauge struct {
	name, format string
	slack        float64 // how far it may rise
	read         func() (float64, error)
	readings     []float64
}

func (g *gauge) take() error {
	value, err := g.read()
	g.readings = append(g.readings, value)
	return err
}

// growth compares the medians of the second and the last quarter.
func (g *gauge) growth() result {
	var quarters []string
	var medians [4]float64
	for i := range medians {
		sorted := slices.Sorted(slices.Values(g.readings[i*len(g.readings)/4 : (i+1)*len(g.readings)/4]))
		medians[i] = sorted[len(sorted)/2]
		quarters = append(quarters, fmt.Sprintf(g.format, medians[i]))
	}
	return result{
		name: g.name + ", growth", value: medians[3] - medians[1], figure: "by quarter: " + strings.Join(quarters, ", "),
		target: target{limit: g.slack, format: g.format},
	}
}

func gaugesOf(who string, pid int, goroutines *goroutineCount) []*gauge {
	return []*gauge{
		// Pages of code come and go as the system pleases, and cannot leak.
		{name: who + ": memory", format: "%.1f MB", slack: 1.5, read: func() (float64, error) {
			kibibytes, err := statusNumber(pid, "RssAnon")
			return float64(kibibytes<<10) / 1e6, err
		}},
		{name: who + ": descriptors", format: "%.0f", slack: 1, read: func() (float64, error) {
			open, err := os.ReadDir(fmt.Sprintf("/proc/%d/fd", pid))
			return float64(len(open)), err
		}},
		{name: who + ": inotify watches", format: "%.0f", slack: 3, read: func() (float64, error) {
			paths, err := filepath.Glob(fmt.Sprintf("/proc/%d/fdinfo/*", pid))
			count := 0
			for _, path := range paths {
				info, _ := os.ReadFile(path) // it may have been closed
				count += bytes.Count(info, []byte("inotify wd:"))
			}
			return float64(count), err
		}},
		{name: who + ": goroutines", format: "%.0f", slack: 2, read: func() (float64, error) { return float64(goroutines.last.Load()), nil }},
	}
}

// history is meant to grow with each response, wait and signal.
var history = []string{"usage", "journal", "signals.jsonl", "signals.jsonl.1"}

func fileGauges() []*gauge {
	return []*gauge{
		{name: "State and cache: files", format: "%.0f", slack: 3, read: func() (float64, error) {
			sizes, err := keptSizes()
			return float64(len(sizes)), err
		}},
		{name: "The same without history: size", format: "%.0f kB", slack: 40, read: func() (float64, error) {
			sizes, err := keptSizes()
			var sum int64
			for name, size := range sizes {
				if top, _, _ := strings.Cut(name, "/"); !slices.Contains(history, top) {
					sum += size
				}
			}
			return float64(sum) / 1e3, err
		}},
	}
}

// keptSizes has the size of each of flocktop's own files.
func keptSizes() (map[string]int64, error) {
	sizes := map[string]int64{}
	var failures []error
	for _, root := range []string{".local/state/flocktop", ".cache/flocktop"} {
		failures = append(failures, fs.WalkDir(os.DirFS(filepath.Join(sandbox.Home, root)), ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() {
				if info, gone := entry.Info(); gone == nil {
					sizes[name] += info.Size()
				}
			}
			return err
		}))
	}
	return sizes, errors.Join(failures...)
}

// goroutineCount reads the scheduler's trace, so that the program needs no code to be counted.
type goroutineCount struct {
	last    atomic.Int64
	counted int64
	partial []byte
}

func (c *goroutineCount) of(cmd *exec.Cmd) *exec.Cmd {
	cmd.Env, cmd.Stderr = append(os.Environ(), "GODEBUG=schedtrace=2000,scheddetail=1"), c
	return cmd
}

func (c *goroutineCount) Write(output []byte) (int, error) {
	c.partial = append(c.partial, output...)
	whole := bytes.LastIndexByte(c.partial, '\n') + 1
	for line := range strings.Lines(string(c.partial[:whole])) {
		const dead = ": status=6("
		switch {
		case strings.HasPrefix(line, "SCHED "):
			c.last.Store(c.counted)
			c.counted = 0
		case strings.HasPrefix(line, "  G") && !strings.Contains(line, dead):
			c.counted++
		case !strings.HasPrefix(line, "  "):
			fmt.Fprint(os.Stderr, line)
		}
	}
	c.partial = c.partial[whole:]
	return len(output), nil
}
