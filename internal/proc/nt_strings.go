package proc

import (
	"bytes"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// splitCommandLine splits as CommandLineToArgvW does, which would load the whole of shell32.dll.
func splitCommandLine(line string) []string {
	if line == "" {
		return nil
	}
	// A backslash escapes nothing in the program's name.
	end := strings.IndexAny(line+" ", " \t")
	program, rest := line[:end], line[end:]
	if line[0] == '"' {
		program, rest, _ = strings.Cut(line[1:], `"`)
	}
	args := []string{program}
	for rest = strings.TrimLeft(rest, " \t"); rest != ""; rest = strings.TrimLeft(rest, " \t") {
		var arg string
		arg, rest = cutArgument(rest)
		args = append(args, arg)
	}
	return args
}

func cutArgument(line string) (arg, rest string) {
	var word []byte
	quoted, slashes := false, 0
	for at := 0; at < len(line); at++ {
		switch c := line[at]; {
		case c == '\\':
			word, slashes = append(word, c), slashes+1
			continue
		case c == '"' && slashes%2 == 1:
			word = append(word[:len(word)-slashes/2-1], c)
		case c == '"':
			if word = word[:len(word)-slashes/2]; quoted && strings.HasPrefix(line[at+1:], `"`) {
				word, at = append(word, c), at+1
			}
			quoted = !quoted
		case !quoted && (c == ' ' || c == '\t'):
			return string(word), line[at:]
		default:
			word = append(word, c)
		}
		slashes = 0
	}
	return string(word), ""
}

// parseNTEnviron turns an environment block into what System.Environ returns, and wipes the block.
// Names go to upper case, as Windows ignores their case. HOME is given the value of USERPROFILE,
// which is where programs there find the home, whatever a shell has put in HOME.
func parseNTEnviron(block []byte) []byte {
	units := ntUnits(block)
	runes := utf16.Decode(units)
	text := make([]byte, 0, 3*len(units))
	for _, r := range runes {
		text = utf8.AppendRune(text, r)
	}
	defer func() { clear(block); clear(units); clear(runes); clear(text) }()

	environ := make([]byte, 0, len(text)+1)
	for pair := range bytes.SplitSeq(text, []byte{0}) {
		if len(pair) == 0 { // what follows is left from a longer block
			break
		}
		name, value, _ := bytes.Cut(pair, []byte("="))
		switch name = bytes.ToUpper(name); string(name) {
		case "", "HOME": // cmd.exe keeps each drive's folder as =C:=C:\folder
			continue
		case "USERPROFILE":
			name = []byte("HOME")
		}
		environ = append(append(append(append(environ, name...), '='), value...), 0)
	}
	return environ
}
