// Command manuals writes flocktop's man pages and completion scripts into a folder, for the packages.
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"

	"github.com/flocktop/flocktop/internal/cli"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: manuals FOLDER")
		os.Exit(2)
	}
	if err := write(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "manuals:", err)
		os.Exit(1)
	}
}

func write(folder string) error {
	man, completions := filepath.Join(folder, "man"), filepath.Join(folder, "completions")
	if err := errors.Join(os.MkdirAll(man, 0o755), os.MkdirAll(completions, 0o755)); err != nil {
		return err
	}
	root := cli.Commands()
	err := errors.Join(
		root.GenBashCompletionFileV2(filepath.Join(completions, "flocktop.bash"), true),
		root.GenZshCompletionFile(filepath.Join(completions, "_flocktop")),
		root.GenFishCompletionFile(filepath.Join(completions, "flocktop.fish"), true),
		root.GenPowerShellCompletionFileWithDesc(filepath.Join(completions, "flocktop.ps1")),
	)
	escape(root)
	return errors.Join(err, doc.GenManTree(root, &doc.GenManHeader{Section: "1", Source: "flocktop", Manual: "User Commands"}, man))
}

// escape keeps the help's plain text from being read as Markdown.
func escape(command *cobra.Command) {
	marks := strings.NewReplacer("<", `\<`, "*", `\*`, "_", `\_`, "[", `\[`)
	command.Long, command.DisableAutoGenTag = marks.Replace(command.Long), true
	for _, child := range command.Commands() {
		escape(child)
	}
}
