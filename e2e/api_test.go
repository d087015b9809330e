package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/flocktop/flocktop/e2e/model"
	"github.com/flocktop/flocktop/e2e/rig"
	"github.com/flocktop/flocktop/internal/sandbox"
)

// apiScript talks to a `serve` with its token.
type apiScript struct {
	*rig.World
	root, token string
}

// expect repeats a GET, and makes any other request once, and returns the answer once it has the status and all the parts.
func (s apiScript) expect(route, body string, status int, parts ...string) (answer []byte) {
	s.Helper()
	method, path, _ := strings.Cut(route, " ")
	try := func() error {
		request, err := http.NewRequestWithContext(s.Context(), method, s.root+"/api/"+path, strings.NewReader(body))
		s.Must(err)
		request.Header.Set("Authorization", "Bearer "+s.token)
		response, err := http.DefaultClient.Do(request)
		s.Must(err)
		defer response.Body.Close()
		answer, err = io.ReadAll(response.Body)
		for _, part := range append(parts, "") {
			if response.StatusCode != status || !strings.Contains(string(answer), part) {
				return fmt.Errorf("%s gave %d, want %d with %s: %s", route, response.StatusCode, status, part, answer)
			}
		}
		return err
	}
	if method == http.MethodGet {
		s.Until(try)
	} else {
		s.Must(try())
	}
	return answer
}

func TestAScriptFollowsAnAlertAndAnswersThroughServe(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		const alerts = sandbox.Home + "/alert.json"
		ntfy := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			w.WriteFile(alerts, string(body))
		}))
		defer ntfy.Close()
		w.WriteFile(alertSettings, fmt.Sprintf("[notify]\nntfy = %q\n[web]\nurl = 'https://phone.test/'\n", ntfy.URL+"/topic"))
		if result := w.Flocktop("serve", "--listen", ":0"); result.ExitCode != 2 || !strings.Contains(result.Stderr, "--insecure") || result.Stdout != "" {
			w.Fatalf("another address without TLS: %+v", result)
		}
		server := w.Tmux(rig.DefaultServer).Open(sandbox.Home)
		server.Type("flocktop", "serve", "--listen", ":0", "--insecure")
		server.UntilShows("without TLS")
		server.UntilShows("https://phone.test/?token=")
		printed := regexp.MustCompile(`(http://127\.0\.0\.1:\d+)/\?token=(\w+)`).FindStringSubmatch(server.Screen())
		api := apiScript{w, printed[1], printed[2]}

		claude := w.StartClaude(rig.Launch{})
		claude.Prompt("Make the file", model.Bash("touch x"))
		prompt := claude.Expect(rig.Asks("Bash: touch x"), rig.Answerable).Prompt
		session := "sessions/" + url.QueryEscape(claude.ID())
		w.UntilPrints(`"click":"https://phone.test/#/session/`+url.QueryEscape(claude.ID())+`"`, "cat", alerts)
		api.expect("GET board", "", http.StatusOK, `"prompt":{"id":"`+prompt.ID+`"`)
		api.expect("GET "+session+"/screen", "", http.StatusOK, "proceed", `"fg":`)

		answer := fmt.Sprintf(`{"prompt":%q,"option":"allow"}`, prompt.ID)
		api.expect("POST "+session+"/answer", answer, http.StatusOK)
		w.UntilExists(rig.API + "/x")
		api.expect("POST "+session+"/answer", answer, http.StatusConflict, `"code":"stale"`)

		total := claude.Expect(rig.Is("idle/done"), claude.UsageAsBilled()).Usage
		api.expect("GET "+session+"/commands", "", http.StatusOK, `"status":"done"`, `"command":"touch x"`)
		for _, route := range []string{"GET board", "GET spending", "GET usage?by=model&days=2"} {
			api.expect(route, "", http.StatusOK, fmt.Sprintf(`"output":%d,`, total.Output))
		}

		// The token is on the server's own screen, and nowhere else.
		var tree struct {
			Servers []struct {
				Sessions []struct {
					Windows []struct{ Panes []struct{ ID string } }
				}
			}
		}
		w.Must(json.Unmarshal(api.expect("GET terminals", "", http.StatusOK, claude.ID()), &tree))
		var screens []byte
		for _, session := range tree.Servers[0].Sessions {
			for _, window := range session.Windows {
				screens = append(screens, api.expect("GET panes/"+window.Panes[0].ID+"/screen", "", http.StatusOK)...)
			}
		}
		if !strings.Contains(string(screens), "phone.test") || strings.Contains(string(screens), api.token) {
			w.Errorf("the panes show %s", screens)
		}
		w.Run("sh", "-c", `grep -rlF -- "$0" "$1"; test $? = 1`, api.token, sandbox.Home)
	})
}
