package lang

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// script finds the messages in a script of the web board, whose functions are in its core/lang.js.
func (s *source) script(path string) error {
	if !strings.Contains(filepath.ToSlash(path), "web/page/") {
		return nil
	}
	content, err := os.ReadFile(path)
	code := string(content)
	for _, at := range regexp.MustCompile(`\b[tTN]\(`).FindAllStringIndex(code, -1) {
		args, key := scriptArguments(code[at[1]:]), 0
		others := len(args) - 1
		if code[at[0]] == 'N' {
			key, others = min(2, len(args)-1), len(args)-2
		}
		if message, err := strconv.Unquote(args[key]); err != nil {
			s.t.Errorf("%s: a message must be one literal, not %s", path, args[key])
		} else {
			s.add(path, message, others)
		}
	}
	return err
}

// scriptArguments splits what follows a call's opening bracket.
func scriptArguments(code string) (args []string) {
	start, depth := 0, 0
	for i := 0; i < len(code) && depth >= 0; i++ {
		switch code[i] {
		case '"':
			quoted, _ := strconv.QuotedPrefix(code[i:])
			i += max(len(quoted)-1, 0)
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		}
		if depth < 0 || depth == 0 && code[i] == ',' {
			args, start = append(args, strings.TrimSpace(code[start:i])), i+1
		}
	}
	return args
}
