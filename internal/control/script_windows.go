package control

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/windows"
)

// launchScript has cmd.exe run a launcher such as npm's claude.cmd. Windows would do that
// unasked, but with quotes that cmd.exe reads differently: an & in an argument would start a command.
func launchScript(command *exec.Cmd) {
	if kind := strings.ToLower(filepath.Ext(command.Path)); command.Err != nil || kind != ".cmd" && kind != ".bat" {
		return
	}
	words := append([]string{command.Path}, command.Args[1:]...)
	for i, word := range words {
		if strings.ContainsAny(word, "\"%\r\n") {
			command.Err = fmt.Errorf("%s cannot safely be given %q", command.Path, word)
			return
		}
		// Before a quote, the program behind the launcher takes backslashes in pairs.
		words[i] = `"` + word + word[len(strings.TrimRight(word, `\`)):] + `"`
	}
	system, err := windows.GetSystemDirectory()
	command.Path, command.Err = filepath.Join(system, "cmd.exe"), err
	command.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /v:off /s /c "` + strings.Join(words, " ") + `"`}
}
