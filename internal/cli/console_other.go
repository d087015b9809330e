//go:build !windows

package cli

import "os"

func takesEscapes(*os.File) bool { return true }

func systemLocale() string { return "" }
