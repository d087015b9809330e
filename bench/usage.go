//go:build linux

package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/flocktop/flocktop/bench/transcript"
	"github.com/flocktop/flocktop/internal/sandbox"
)

const (
	ccusage        = "ccusage"
	installCcusage = `npm install --prefix /tmp/ccusage @ccusage/ccusage-linux-x64@20.0.24
  export PATH=$PATH:/tmp/ccusage/node_modules/@ccusage/ccusage-linux-x64/bin
  chmod +x /tmp/ccusage/node_modules/@ccusage/ccusage-linux-x64/bin/ccusage`

	// usageTrials is enough for runs that take seconds.
	usageTrials = 7
)

func forgetUsage() error {
	return os.RemoveAll(filepath.Join(sandbox.Home, ".local", "state", "flocktop", "usage"))
}

// usageCost runs a first `usage`, a later one and ccusage in turn.
func (b *bench) usageCost() ([]result, error) {
	var first, later, theirs samples
	for range min(b.trials, usageTrials) {
		if err := forgetUsage(); err != nil {
			return nil, err
		}
		for _, runs := range []*samples{&first, &later} {
			output, cpu, err := b.runOnce("flocktop", "usage", "--json")
			if err == nil {
				err = checkUsage(output, b.load.Spent())
			}
			if err != nil {
				return nil, err
			}
			*runs = append(*runs, cpu)
		}
		_, cpu, err := b.runOnce(ccusage, "daily", "--offline", "--json")
		if err != nil {
			return nil, err
		}
		theirs = append(theirs, cpu)
	}
	row := func(name string, ours samples, limit float64) result {
		return result{
			name: name, cost: ours.median(), value: ours.against(theirs), target: target{limit: limit, format: "%.3f×"},
			figure: fmt.Sprintf("%s; ccusage %s", milliseconds(ours.median()), milliseconds(theirs.median())),
		}
	}
	return []result{row("`usage`, first run, CPU", first, 1.0/3), row("`usage`, later runs, CPU", later, 1.0/40)}, nil
}

func checkUsage(output []byte, want transcript.Tokens) error {
	var report struct {
		Total transcript.Tokens `json:"total"`
	}
	if err := json.Unmarshal(output, &report); err != nil {
		return fmt.Errorf("read flocktop's usage: %w", err)
	}
	if report.Total != want {
		return fmt.Errorf("flocktop's usage is %+v, want %+v", report.Total, want)
	}
	return nil
}

// usageMemory measures a first run, and then one with a huge transcript besides.
func (b *bench) usageMemory() ([]result, error) {
	const responses, longLine = 1_000_000, 50_000_000
	want := b.load.Spent()
	usual, err := firstUsagePeak(want)
	if err != nil {
		return nil, err
	}
	path := filepath.Join(sandbox.Home, ".claude", "projects", "huge", "huge.jsonl")
	defer func() { _ = errors.Join(os.RemoveAll(filepath.Dir(path)), forgetUsage()) }()
	if err := writeHuge(path, responses, longLine); err != nil {
		return nil, err
	}
	want.Output += responses
	huge, err := firstUsagePeak(want)
	limit := target{limit: 100, format: "%.1f MB"}
	return []result{
		{name: "`usage`, first run, memory", value: float64(usual) / 1e6, figure: "peak RSS", target: limit},
		{name: "The same with one huge file", value: float64(huge) / 1e6, figure: "a million responses, and a line of 50 MB", target: limit},
	}, err
}

// writeHuge writes a transcript of one long line, and responses of one token each.
func writeHuge(path string, responses, longLine int) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	out, at := bufio.NewWriter(file), time.Now().AddDate(0, -1, 0)
	fmt.Fprintf(out, `{"type":"user","message":{"content":"%s"}}`+"\n", strings.Repeat("x", longLine))
	for i := range responses {
		fmt.Fprintf(out, `{"message":{"id":"msg_01%022x","model":"claude-opus-5-6","usage":{"output_tokens":1}},"type":"assistant","timestamp":"%s"}`+"\n",
			i, transcript.Timestamp(at.Add(time.Duration(i)*time.Second)))
	}
	return errors.Join(out.Flush(), file.Close())
}

// firstUsagePeak reads the peak while flocktop waits to print: a row for each session is more than a pipe holds.
func firstUsagePeak(want transcript.Tokens) (int, error) {
	if err := forgetUsage(); err != nil {
		return 0, err
	}
	cmd := program("flocktop", "usage", "--by", "session", "--json")
	cmd.Stderr = os.Stderr
	pipe, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return 0, err
	}
	stdout := bufio.NewReader(pipe)
	_, _ = stdout.Peek(1) // Wait tells why there is nothing
	peak, peakErr := peakRSS(cmd.Process.Pid)
	output, readErr := io.ReadAll(stdout)
	return peak, errors.Join(cmd.Wait(), peakErr, readErr, checkUsage(output, want))
}
