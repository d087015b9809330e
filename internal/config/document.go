package config

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/flocktop/flocktop/internal/text"
)

// MistakeError is something wrong in the settings file.
type MistakeError struct {
	Path    string
	Line    int
	Key     string // empty if the line has none
	Message string
}

func (e *MistakeError) Error() string {
	if e.Key == "" {
		return fmt.Sprintf("%s: line %d: %s", e.Path, e.Line, e.Message)
	}
	return fmt.Sprintf("%s: line %d: %s: %s", e.Path, e.Line, e.Key, e.Message)
}

// document is a settings file as UTF-8.
type document struct {
	path string
	text []byte
}

// newDocument undoes what editors add: a byte-order mark, or the UTF-16 of
// Notepad and PowerShell. TOML itself allows CRLF.
func newDocument(path string, data []byte) document {
	switch {
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}):
		data = []byte(text.FromUTF16(data, binary.LittleEndian))
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}):
		data = []byte(text.FromUTF16(data, binary.BigEndian))
	}
	return document{path: path, text: bytes.TrimLeft(data, "\ufeff")}
}

func (d document) decode(c *Config) error {
	err := toml.NewDecoder(bytes.NewReader(d.text)).DisallowUnknownFields().Decode(c)
	decodeErr, located := errors.AsType[*toml.DecodeError](err)
	if !located {
		if err != nil {
			err = fmt.Errorf("%s: %w", d.path, err)
		}
		return err
	}
	line, column := decodeErr.Position()
	mistake := &MistakeError{Path: d.path, Line: line, Key: strings.Join(decodeErr.Key(), ".")}
	// The library gives no key for bad syntax, and no table for a repeated key.
	if key := d.keyOn(line); mistake.Key == "" || strings.HasSuffix(key, "."+mistake.Key) {
		mistake.Key = key
	}
	mistake.Message = d.nameCharacter(explain(strings.TrimPrefix(decodeErr.Error(), "toml: ")), line, column)
	if _, unknown := errors.AsType[*toml.StrictMissingError](err); unknown {
		mistake.Message = "no such setting; `flocktop config --defaults` lists them all"
	}
	return mistake
}

// explain replaces the library's account of a wrong type, which names Go's.
func explain(message string) string {
	if !strings.HasPrefix(message, "cannot ") {
		return message
	}
	for _, kind := range [...][2]string{
		{"[]string", `a list of texts, such as ["one", "two"]`}, {"string", "a text in quotes"}, {"bool", "true or false"},
	} {
		if strings.HasSuffix(message, " "+kind[0]) {
			return "must be " + kind[1]
		}
	}
	return "has the wrong type; `flocktop config --defaults` shows the right one"
}

// nameCharacter mends a message in which the library has taken the first byte of a character for the whole.
func (d document) nameCharacter(message string, line, column int) string {
	lines := bytes.Split(d.text, []byte("\n"))
	if line < 1 || line > len(lines) || column < 1 || column > len(lines[line-1]) {
		return message
	}
	rest := bytes.TrimPrefix(lines[line-1][column-1:], []byte(`\`))
	if len(rest) == 0 || rest[0] < utf8.RuneSelf {
		return message
	}
	firstByte := fmt.Sprintf("%#U", rest[0])
	switch r, _ := utf8.DecodeRune(rest); {
	case !strings.Contains(message, firstByte):
		return message
	case r == utf8.RuneError:
		return "is not UTF-8; save the file in that encoding"
	case unicode.In(r, unicode.Pi, unicode.Pf):
		return fmt.Sprintf(`has the curly quote %c where a straight " is needed`, r)
	case unicode.IsSpace(r):
		return fmt.Sprintf("has a special space (%U); type a plain one in its place", r)
	default:
		return strings.Replace(message, firstByte, fmt.Sprintf("%#U", r), 1)
	}
}

// keyOn returns the key that a line sets, with its table, even if the line does not parse.
func (d document) keyOn(line int) string {
	var table, key string
	for i, text := range strings.Split(string(d.text), "\n") {
		if i == line {
			break
		}
		text, key = strings.TrimSpace(text), ""
		if heading, ok := strings.CutPrefix(text, "["); ok {
			key, _, _ = strings.Cut(heading, "]")
			table = key + "."
		} else if name, _, ok := strings.Cut(strings.Replace(text, ":", "=", 1), "="); ok && !strings.HasPrefix(name, "#") {
			key = table + strings.TrimSpace(name)
		}
	}
	return key
}

// mistakeAt reports a value that is valid TOML but not allowed.
func (d document) mistakeAt(key []string, message string) error {
	var (
		parser  unstable.Parser
		table   []string
		longest int
		line    int
	)
	for parser.Reset(d.text); parser.NextExpression(); {
		node := parser.Expression()
		var path []string
		if node.Kind == unstable.KeyValue {
			path = slices.Clone(table)
		}
		at := 0
		for parts := node.Key(); parts.Next(); {
			path, at = append(path, string(parts.Node().Data)), parser.Shape(parts.Node().Raw).Start.Line
		}
		if node.Kind != unstable.KeyValue {
			table = path
		}
		// The key may be inside an inline table, or be a table with keys below it.
		if n := min(len(path), len(key)); n > longest && slices.EqualFunc(path[:n], key[:n], strings.EqualFold) {
			longest, line = n, at
		}
	}
	return &MistakeError{Path: d.path, Line: line, Key: strings.Join(key, "."), Message: message}
}
