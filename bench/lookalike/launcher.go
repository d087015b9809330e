//go:build linux

package lookalike

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// patience covers thousands of processes on a busy machine.
const patience = time.Minute

// Launcher starts look-alikes, and waits for them. A sandbox has one.
type Launcher struct{ expected int }

// Orphan starts a tree that process 1 adopts.
func (l *Launcher) Orphan(tree Process) error {
	if err := l.expect(tree); err != nil {
		return err
	}
	tree.Detached = true
	parent, err := Process{Children: []Process{tree}}.command()
	if err != nil {
		return err
	}
	return parent.Run()
}

// ShellCommand returns a line that starts the tree when it is typed into a shell.
func (l *Launcher) ShellCommand(tree Process) (string, error) {
	if err := l.expect(tree); err != nil {
		return "", err
	}
	cmd, err := tree.command()
	if err != nil {
		return "", err
	}
	// A terminal's line is too short for the description itself.
	path := filepath.Join(workDir(), fmt.Sprintf("tree%d.json", l.expected))
	return fmt.Sprintf(`%q %s "$(<%s)"`, cmd.Path, Verb, path), os.WriteFile(path, []byte(cmd.Args[2]), 0o600)
}

func (l *Launcher) expect(tree Process) error {
	l.expected++
	for _, child := range tree.Children {
		if err := l.expect(child); err != nil {
			return err
		}
	}
	return errors.Join(os.MkdirAll(workDir(), 0o700), Install(tree.Program()))
}

// Wait returns when every look-alike so far is asleep, with the pids of those that have a label.
func (l *Launcher) Wait() (map[string]int, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	for deadline := time.Now().Add(patience); ; time.Sleep(20 * time.Millisecond) {
		roll, err := readRoll()
		if err != nil {
			return nil, err
		}
		pids, asleep := map[string]int{}, 0
		for _, s := range roll {
			if s.Label != "" {
				pids[s.Label] = s.PID
			}
			// One that has ended since it signed has no program, and counts too.
			if program, _ := os.Readlink(fmt.Sprintf("/proc/%d/exe", s.PID)); program != self {
				asleep++
			}
		}
		if asleep == l.expected {
			return pids, nil
		}
		if time.Now().After(deadline) {
			return nil, fmt.Errorf("only %d of %d look-alike processes started in %v", asleep, l.expected, patience)
		}
	}
}

func readRoll() ([]signature, error) {
	data, err := os.ReadFile(rollPath())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var roll []signature
	for line := range bytes.Lines(data[:bytes.LastIndexByte(data, '\n')+1]) {
		var s signature
		if err := json.Unmarshal(line, &s); err != nil {
			return nil, err
		}
		if s.Error != "" {
			return nil, fmt.Errorf("start a look-alike: %s", s.Error)
		}
		roll = append(roll, s)
	}
	return roll, nil
}
