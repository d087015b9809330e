package notify

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/flocktop/flocktop/internal/config"
)

func TestNtfyLinksToTheSession(t *testing.T) {
	bodies := make(chan string, 1)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		bodies <- string(body)
	}))
	defer server.Close()
	settings := config.Notify{Desktop: config.Off, Terminal: config.Off, Ntfy: config.NewSecret(server.URL + "/topic")}
	one := []Subject{{ID: "box/claude:a b@2"}}
	for _, tc := range []struct {
		page     string
		subjects []Subject
		ending   string
	}{
		{"https://box.example", one, `,"click":"https://box.example/#/session/box%2Fclaude%3Aa%20b%402"}`},
		{"https://box.example", append(one, one...), `,"click":"https://box.example/"}`},
		{"", one, `"tags":["red_circle"]}`},
	} {
		if _, err := Channels(settings, Surroundings{Page: tc.page})[0].deliver(t.Context(), Alert{Kind: Waiting, Subjects: tc.subjects}, ""); err != nil {
			t.Fatal(err)
		}
		if got := strings.TrimSpace(<-bodies); !strings.HasSuffix(got, tc.ending) {
			t.Errorf("sent %s, want it to end in %s", got, tc.ending)
		}
	}
}
