package board

import "strings"

// onWindows goes by a path's shape, so that a command reads the same on any machine that shows it.
func onWindows(folder string) bool {
	return len(folder) > 2 && folder[1] == ':' && (folder[2] == '\\' || folder[2] == '/') || strings.HasPrefix(folder, `\\`)
}

func (c *Command) powerShellLine() string {
	var line strings.Builder
	for _, name := range c.Unset {
		line.WriteString("$env:" + name + " = $null; ")
	}
	for _, pair := range c.Env {
		name, value, _ := strings.Cut(pair, "=")
		line.WriteString("$env:" + name + " = " + powerShellText(value) + "; ")
	}
	for i, arg := range c.Args {
		if i > 0 {
			line.WriteByte(' ')
		}
		if arg == "" || strings.Trim(strings.ToLower(arg), "abcdefghijklmnopqrstuvwxyz0123456789-_") != "" {
			if arg = powerShellText(arg); i == 0 {
				arg = "& " + arg
			}
		}
		line.WriteString(arg)
	}
	return line.String()
}

// powerShellText quotes a text. PowerShell takes curly quotes for straight ones.
func powerShellText(text string) string {
	return "'" + strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛").Replace(text) + "'"
}
