package proc

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"time"
)

// This file parses what ps and lsof print, on macOS and on Linux.

// psColumns are those that both systems have. The name comes last, as it may hold spaces.
const psColumns = "pid ppid pgid tpgid uid rss state tty time lstart ucomm"

// psRow is a line of those columns.
type psRow struct {
	Stat
	user int
}

func parsePSRow(line string) (row psRow, ok bool) {
	const numbers, beforeName = 6, 14
	var fields [beforeName]string
	for i := range fields {
		fields[i], line, _ = strings.Cut(strings.TrimLeft(line, " "), " ")
	}
	var number [numbers]int
	for i := range number {
		var err error
		if number[i], err = strconv.Atoi(fields[i]); err != nil {
			return row, false
		}
	}
	started, ok := ParseStart(strings.Join(fields[9:], " "))
	if !ok {
		return row, false
	}
	row = psRow{user: number[4], Stat: Stat{
		ID: ID{PID: number[0], Start: uint64(started.Unix())}, PPID: number[1], Group: number[2], Name: strings.TrimSpace(line),
		Stopped: fields[6][0] == 'T', Defunct: fields[6][0] == 'Z',
		StartedAt: started, CPU: parseCPU(fields[8]), RSS: int64(number[5]) << 10,
	}}
	if tty := fields[7]; strings.Trim(tty, "?-") != "" {
		row.TTY, row.Behind = "/dev/"+tty, number[3] != row.Group
	}
	return row, true
}

// ParseStart reads a start time as `TZ=UTC LC_ALL=C ps -o lstart=` prints it.
func ParseStart(text string) (time.Time, bool) {
	at, err := time.Parse(time.ANSIC, strings.Join(strings.Fields(text), " "))
	return at, err == nil
}

// parseCPU reads macOS's MINUTES:SS.HH and Linux's [DAYS-]HH:MM:SS.
func parseCPU(text string) time.Duration {
	var days int
	if before, clock, found := strings.Cut(text, "-"); found {
		days, _ = strconv.Atoi(before)
		text = clock
	}
	var seconds float64
	for part := range strings.SplitSeq(text, ":") {
		value, _ := strconv.ParseFloat(part, 64)
		seconds = seconds*60 + value
	}
	return time.Duration(days)*24*time.Hour + time.Duration(seconds*float64(time.Second)).Round(time.Millisecond)
}

// parseCommands reads the columns pid and args. The lines are parts of the output, so clearing that clears them.
func parseCommands(output []byte) map[int][]byte {
	lines := map[int][]byte{}
	for line := range bytes.Lines(output) {
		digits, command, _ := bytes.Cut(bytes.TrimSpace(line), []byte(" "))
		if pid, err := strconv.Atoi(string(digits)); err == nil {
			lines[pid] = bytes.TrimLeft(command, " ")
		}
	}
	return lines
}

// splitCommand guesses the arguments that ps has joined with spaces. name is the process's.
func splitCommand(line, name string) []string {
	var args []string
	// The path of a program may hold spaces, and ends in its name.
	if end := strings.Index(line+" ", "/"+name+" "); end >= 0 && line[0] == '/' && !strings.Contains(line[:end], " /") && !strings.Contains(line[:end], " -") {
		args, line = []string{line[:end+1+len(name)]}, line[end+1+len(name):]
	}
	for word := range strings.FieldsSeq(line) {
		// After a title, ps runs on into the environment, whose values may hold spaces: all that follows must go.
		isValue := len(args) > 0 && strings.HasPrefix(args[len(args)-1], "-") && word[0] >= 'a' && !strings.HasPrefix(word, "npm_")
		if len(args) > 0 && isAssignment(word) && !isValue {
			break
		}
		args = append(args, word)
	}
	if at := slices.Index(args, "-c"); at > 0 && strings.HasSuffix(args[0], "sh") {
		for at++; at < len(args) && strings.HasPrefix(args[at], "-"); {
			at++
		}
		if at < len(args) {
			args = append(args[:at], strings.Join(args[at:], " ")) // a shell's script is one argument
		}
	}
	return args
}

// splitEnviron returns the variables that ps has put after a command, each ended by a zero byte.
// The command is cut off first, so that no argument passes for a variable.
func splitEnviron(line, command []byte) (environ []byte, ok bool) {
	rest, ok := bytes.CutPrefix(line, command)
	if !ok || len(rest) > 0 && rest[0] != ' ' {
		return nil, false
	}
	for word := range bytes.SplitSeq(bytes.TrimLeft(rest, " "), []byte(" ")) {
		// Any word with = begins a variable, so that no value swallows the next one's secret.
		if len(environ) > 0 && !bytes.Contains(word, []byte("=")) {
			environ[len(environ)-1] = ' '
		}
		if len(environ) > 0 || len(word) > 0 {
			environ = append(append(environ, word...), 0)
		}
	}
	return environ, true
}

// lsofEntry is a descriptor, or "cwd" or "txt", and what it names.
type lsofEntry struct{ descriptor, name string }

// parseLsof reads `lsof -F0pfn`: fields that begin with a letter and end with a zero byte.
func parseLsof(output []byte) map[int][]lsofEntry {
	entries := map[int][]lsofEntry{}
	pid, descriptor := 0, ""
	for field := range strings.SplitSeq(string(output), "\x00") {
		if field = strings.TrimLeft(field, "\n"); field == "" {
			continue
		}
		switch value := field[1:]; field[0] {
		case 'p':
			pid, _ = strconv.Atoi(value)
		case 'f':
			descriptor = value
		case 'n':
			if !strings.Contains(value, " (readlink: ") { // Linux's way to say that it could not tell
				entries[pid] = append(entries[pid], lsofEntry{descriptor, strings.TrimSuffix(value, " (deleted)")})
			}
		}
	}
	return entries
}
