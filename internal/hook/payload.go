package hook

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/flocktop/flocktop/internal/skim"
)

const (
	// MaxPayload is the most that is read of one payload, in bytes.
	MaxPayload = 16 << 20
	// stdinPatience is how long a sender may pause. On a busy machine a large payload can take longer than that in all.
	stdinPatience = 2 * time.Second
	// stdinLimit is how long it has in all.
	stdinLimit = 30 * time.Second
	// drainPatience is how long it then has to close the pipe. To leave first could fail its last write.
	drainPatience = 50 * time.Millisecond
)

// readPayload returns the first JSON object on stdin, which need not be closed.
func readPayload(stdin io.Reader) ([]byte, error) {
	var (
		data             []byte
		err              error
		decoded, drained = make(chan struct{}), make(chan struct{})
	)
	pause := time.NewTimer(stdinPatience)
	go func() {
		data, err = decodeObject(resetting{stdin, pause})
		close(decoded)
		_, _ = io.Copy(io.Discard, stdin)
		close(drained)
	}()
	select {
	case <-decoded:
	case <-pause.C:
		return nil, fmt.Errorf("no whole payload came on stdin, and then nothing for %v", stdinPatience)
	case <-time.After(stdinLimit):
		return nil, fmt.Errorf("no whole payload came on stdin within %v", stdinLimit)
	}
	patience := drainPatience
	if err != nil {
		patience = stdinPatience // much may be left
	}
	select {
	case <-drained:
	case <-time.After(patience):
	}
	return data, err
}

// resetting gives the sender new time after each read, and takes little at once so that reads keep pace with decoding.
type resetting struct {
	io.Reader
	pause *time.Timer
}

func (r resetting) Read(p []byte) (int, error) {
	defer r.pause.Reset(stdinPatience)
	return r.Reader.Read(p[:min(len(p), 64<<10)])
}

// decodeObject never quotes the input in an error, which is kept for doctor.
// With the error it returns the start of what it was given.
func decodeObject(stdin io.Reader) ([]byte, error) {
	limited := &io.LimitedReader{R: stdin, N: MaxPayload}
	in := bufio.NewReaderSize(limited, 16<<10)
	if mark, _ := in.Peek(3); string(mark) == "\ufeff" {
		_, _ = in.Discard(3)
	}
	start, _ := in.Peek(in.Buffered())
	start = bytes.Clone(start)
	decoder := jsontext.NewDecoder(in, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	value, err := decoder.ReadValue()
	switch {
	case err == nil && value.Kind() == '{':
		return value, nil
	case limited.N == 0:
		return start, fmt.Errorf("the payload is larger than %d MiB", MaxPayload>>20)
	case errors.Is(err, io.EOF):
		return start, errors.New("the payload is empty")
	case skim.CheckDepth(decoder.UnreadBuffer()) != nil:
		return start, fmt.Errorf("the payload %w", skim.ErrTooDeep)
	case isUTF16(start):
		return start, errors.New("the payload is UTF-16, and must be UTF-8")
	}
	return start, errors.New("the payload is not a JSON object")
}

func isUTF16(data []byte) bool {
	return len(data) >= 2 && (data[0] == 0 || data[1] == 0 || data[0] >= 0xfe && data[1] >= 0xfe)
}

// object is the members of a JSON object, each as JSON text.
type object map[string][]byte

func objectOf(data []byte) object {
	members := object{}
	if c := skim.New(data); c.Peek() == '{' {
		for name := range c.Members() {
			members[string(name)] = c.Raw()
		}
	}
	return members
}

// first returns the first of some aliases whose value begins so, and is not empty.
func (o object) first(opening byte, names ...string) []byte {
	for _, name := range names {
		if raw := o[name]; len(raw) > 2 && raw[0] == opening && len(bytes.TrimSpace(raw[1:len(raw)-1])) > 0 {
			return raw
		}
	}
	return nil
}

func (o object) text(names ...string) string { return skim.Text(o.first('"', names...)) }

func (o object) word(names ...string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(o.text(names...))), "-", "_")
}

// flag returns the first of some aliases that reads as true or false.
func (o object) flag(names ...string) (value, found bool) {
	for _, name := range names {
		switch raw, word := string(o[name]), o.word(name); {
		case raw == "true", word == "1", word == "true", word == "yes", word == "y", word == "on":
			return true, true
		case raw == "false", word == "0", word == "false", word == "no", word == "n", word == "off":
			return false, true
		}
	}
	return false, false
}
