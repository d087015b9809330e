package web

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"embed"
	"fmt"
	"net/http"
	"path"
	"strings"
	"time"
)

//go:embed page
var pageFiles embed.FS

// contentType does not ask the system, as Windows may call a script plain text. Other files are not served.
func contentType(name string) string {
	return map[string]string{
		".html": "text/html; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8",
		".svg": "image/svg+xml", ".png": "image/png", ".webmanifest": "application/manifest+json",
	}[path.Ext(name)]
}

// servePage needs no token: the files are the same for everyone.
func (*server) servePage(w http.ResponseWriter, r *http.Request) {
	name := cmp.Or(strings.TrimPrefix(r.URL.Path, "/"), "index.html")
	content, err := pageFiles.ReadFile("page/" + name)
	if err != nil || contentType(name) == "" || r.Method != http.MethodGet && r.Method != http.MethodHead {
		writeError(w, notFound.because("there is no such page"))
		return
	}
	w.Header().Set("Content-Type", contentType(name))
	if r.URL.RawQuery == "" { // else the token would be stored as the cache's key
		w.Header().Set("Cache-Control", "no-cache")
		w.Header().Set("Etag", fmt.Sprintf(`"%x"`, sha256.Sum256(content)))
	}
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
}
