package runs

import (
	"bytes"
	"os"
	"strings"
)

const (
	largestOutput = 64 << 20 // of each file; the agent's own transcript has the rest
	longestLine   = 4 << 20
)

// output saves what an agent prints, and passes on each line. It never fails the agent, not even on a full disk.
type output struct {
	file  *os.File
	err   error // of opening it
	size  int
	line  []byte
	heard func(line []byte)
}

func newOutput(path string, heard func(line []byte)) *output {
	o := &output{heard: heard}
	o.file, o.err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	return o
}

func (o *output) Write(data []byte) (int, error) {
	if o.size < largestOutput {
		o.size += len(data)
		_, _ = o.file.Write(data)
	}
	for part := range bytes.Lines(data) {
		o.line = append(o.line, part[:min(len(part), longestLine-len(o.line))]...)
		if bytes.HasSuffix(part, []byte("\n")) {
			o.heard(o.line)
			o.line = o.line[:0]
		}
	}
	return len(data), nil
}

func (o *output) close() {
	if len(o.line) > 0 {
		o.heard(o.line)
	}
	_ = o.file.Close()
}

// lastWords picks what tells best why a program failed: its last line that names an error, else its last that is no part of a trace.
type lastWords struct{ errorLine, line string }

func (w *lastWords) add(printed []byte) {
	line := strings.TrimSpace(string(printed))
	switch {
	case len(line) < len("error") || printed[0] == ' ' || printed[0] == '\t':
	case strings.Contains(strings.ToLower(line), "error"):
		w.errorLine = line
	default:
		w.line = line
	}
}

func (w *lastWords) String() string {
	if w.errorLine != "" {
		return w.errorLine
	}
	return w.line
}
