package proc

import (
	"fmt"
	"io"
	"os"
	"runtime"
	"sync"
)

// ReaderVariable chooses the reader of processes: "ps" or "native".
const ReaderVariable = "FLOCKTOP_PROCESSES"

// Choice picks the reader of processes, once.
type Choice struct {
	asked            string
	native, fallback func() (System, error)
	// fault is what the native reader's check found.
	fault func() error
}

// Chosen returns this program's choice, and reads nothing yet. Only on macOS is the native reader checked, as no test has run it there.
func Chosen() *Choice { return chosen() }

var chosen = sync.OnceValue(func() *Choice {
	return choose(os.Getenv(ReaderVariable), Native, throughPS, runtime.GOOS == "darwin")
})

func choose(asked string, native, fallback func() (System, error), checked bool) *Choice {
	return &Choice{asked: asked, native: native, fallback: fallback, fault: sync.OnceValue(func() error {
		if !checked {
			return nil
		}
		system, err := native()
		if err != nil {
			return err
		}
		defer release(system)
		return Check(system)
	})}
}

// Open returns the native system, or the one of ps and lsof if that was asked for or the check fails.
func (c *Choice) Open() (System, error) {
	if c.asked == "" && c.fault() != nil {
		return c.fallback()
	}
	return c.OpenUnchecked()
}

// OpenUnchecked is for a hook, which runs too often to pay for the check. Both readers give a process the same ID.
func (c *Choice) OpenUnchecked() (System, error) {
	switch c.asked {
	case "", "native":
		return c.native()
	case "ps":
		return c.fallback()
	}
	return nil, fmt.Errorf("%s is %q, and must be ps, native or empty", ReaderVariable, c.asked)
}

// Reader returns "native" or "ps" for what Open gives, and the fault if that is why it is ps.
func (c *Choice) Reader() (name string, fault error) {
	if c.asked != "" {
		return c.asked, nil
	}
	if fault = c.fault(); fault != nil {
		return "ps", fault
	}
	return "native", nil
}

// CheckFallback checks the reader that uses ps and lsof, which takes several runs of them.
func CheckFallback() error {
	system, err := throughPS()
	if err != nil {
		return err
	}
	defer release(system)
	if err := check(system, checkFolder, checkFile, checkListener); err != nil { // its arguments are only a guess
		return fmt.Errorf("the reader that uses ps and lsof is faulty: %w", err)
	}
	return nil
}

func release(system System) {
	if closer, ok := system.(io.Closer); ok {
		_ = closer.Close() // it was only read
	}
}
