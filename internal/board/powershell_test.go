package board

import "testing"

func TestACommandForAWindowsFolderIsPowerShell(t *testing.T) {
	command := Command{
		Dir: `C:\Users\O'Neil\[api]`, Env: []string{`CODEX_HOME=D:\$work`}, Unset: []string{"CODEX_THREAD_ID"},
		Args: []string{"codex", "resume", "01a2-b3", "a’; b"},
	}
	const want = `Set-Location -LiteralPath 'C:\Users\O''Neil\[api]' -ErrorAction Stop; ` +
		`$env:CODEX_THREAD_ID = $null; $env:CODEX_HOME = 'D:\$work'; codex resume 01a2-b3 'a’’; b'`
	if got := command.ShellLine(); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
