package cli

import (
	"os"
	"strings"

	"golang.org/x/sys/windows"
)

// takesEscapes asks a console to obey escape sequences, which the old console window does not unasked.
func takesEscapes(file *os.File) bool {
	const wanted = windows.ENABLE_PROCESSED_OUTPUT | windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING
	var mode uint32
	console := windows.Handle(file.Fd())
	return windows.GetConsoleMode(console, &mode) == nil && (mode&wanted == wanted || windows.SetConsoleMode(console, mode|wanted) == nil)
}

// systemLocale lists the user's display languages, as LANGUAGE would.
func systemLocale() string {
	names, _ := windows.GetUserPreferredUILanguages(windows.MUI_LANGUAGE_NAME)
	return strings.Join(names, ":")
}
