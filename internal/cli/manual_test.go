package cli_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/flocktop/flocktop/internal/cli"
)

// TestEveryCommandAndFlagThatIsMentionedExists reads the manual and the help's examples. The end-to-end tests run the manual's shell blocks.
func TestEveryCommandAndFlagThatIsMentionedExists(t *testing.T) {
	root := cli.Commands()
	mention := regexp.MustCompile("(?m)(?:`|^ *|[|&] )flocktop ((?:[^`#|&)\"\n]|\"[^\"\n]*\")*)")
	check := func(where, text string) {
		for _, found := range mention.FindAllStringSubmatch(text, -1) {
			words := strings.Fields(found[1])
			if end := slices.Index(words, "--"); end >= 0 {
				words = words[:end]
			}
			command, _, err := root.Find(words)
			if err != nil && words[0] != "help" {
				t.Errorf("%s: flocktop %s: %v", where, found[1], err)
				continue
			}
			for _, word := range words {
				if name, isFlag := strings.CutPrefix(word, "--"); isFlag && name != "help" && command.Flag(strings.Split(name, "=")[0]) == nil {
					t.Errorf("%s: flocktop %s: there is no %s", where, found[1], word)
				}
			}
		}
	}

	pages, _ := filepath.Glob("../../docs/*.md")
	code := regexp.MustCompile("(?s)```(?:sh|console)\n.*?```|`[^`\n]+`")
	for _, path := range append(pages, "../../README.md") {
		page, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		check(path, strings.Join(code.FindAllString(string(page), -1), "\n"))
	}
	for commands := []*cobra.Command{root}; len(commands) > 0; commands = append(commands[1:], commands[0].Commands()...) {
		check("help "+commands[0].Name(), commands[0].Example)
	}
}
