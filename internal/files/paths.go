package files

import (
	"path/filepath"
	"strings"
)

// Same reports whether two paths are spelled alike, but for what the system ignores.
func Same(a, b string) bool { return a == b || Fold(a) == Fold(b) }

// Within reports whether a path is a folder's, or below it.
func Within(path, folder string) bool {
	rest, ok := strings.CutPrefix(Fold(path), Fold(folder))
	return ok && (rest == "" || rest[0] == filepath.Separator)
}
