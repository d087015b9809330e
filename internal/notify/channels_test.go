package notify

import (
	"encoding/base64"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/config"
)

func awkward() Alert {
	s := asks("-api", "<!channel> & *a*; $(b)", 0)
	return waitAlert(Waiting, "key", &s, 0)
}

func noEnv(string) string { return "" }

// only returns the one channel that a change to the settings turns on.
func only(change func(*config.Notify), terminal io.Writer) *Channel {
	settings := config.Notify{Desktop: config.Off, Terminal: config.Off}
	change(&settings)
	return Channels(settings, Surroundings{Getenv: noEnv, Terminal: terminal})[0]
}

func TestServicesGetTextAsText(t *testing.T) {
	requests := make(chan string, 1)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		requests <- join(" ", r.URL.Path, r.Header.Get("Authorization"), string(body))
	}))
	defer server.Close()
	address := config.NewSecret(server.URL + "/prefix/topic")
	for want, change := range map[string]func(*config.Notify){
		`/prefix/ Bearer tk {"topic":"topic","title":"-api needs permission",`:                                                        func(n *config.Notify) { n.Ntfy, n.NtfyToken = address, config.NewSecret("tk") },
		`&lt;!channel&gt; &amp; *a*; $(b)\nclaude","mrkdwn":false`:                                                                    func(n *config.Notify) { n.Slack = address },
		`\\<!channel\\> & \\*a\\*; $(b)\nclaude","flags":4,"allowed_mentions":{"parse":[]}`:                                           func(n *config.Notify) { n.Discord = address },
		`"session_id":"-api","provider":"claude","project":"-api","location":"","last_action":"","label":"-api","waiting_detail":"<!`: func(n *config.Notify) { n.Webhook = address },
	} {
		if _, err := only(change, nil).deliver(t.Context(), awkward(), ""); err != nil {
			t.Fatal(err)
		}
		if got := <-requests; !strings.Contains(got, want) {
			t.Errorf("got %s\nwant %s in it", got, want)
		}
	}
}

func TestRetriesKeepToWhatTheServiceAsks(t *testing.T) {
	for _, tc := range []struct {
		status       int
		header, body string
		pause        time.Duration // 0 for no retry
	}{
		{429, "42", "", 42 * time.Second}, {429, "", `{"retry_after": 1.5}`, 1500 * time.Millisecond},
		{503, "", "", firstRetry}, {404, "", "s3cret", 0}, {302, "", "", 0},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", tc.header)
			w.Header().Set("Location", "/s3cret")
			w.WriteHeader(tc.status)
			_, _ = io.WriteString(w, tc.body)
		}))
		c, q := only(func(n *config.Notify) { n.Webhook = config.NewSecret(server.URL + "/s3cret") }, nil), new(queue)
		q.post(c, awkward(), at(0))
		l, _ := q.take(at(0))
		_, err := c.deliver(t.Context(), l.Alert, "")
		if err == nil || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%d: %v", tc.status, err)
		}
		q.settle(c, "", err, at(0))
		if _, next := q.take(at(0)); next.IsZero() != (tc.pause == 0) || tc.pause > 0 && next.Sub(at(0)) != tc.pause {
			t.Errorf("%d: next try at %v, want after %v", tc.status, next, tc.pause)
		}
		if q.post(c, Alert{Kind: Withdrawn, Key: "key"}, at(1)); len(q.Letters) > 0 {
			t.Errorf("%d: an answered wait is still to be sent", tc.status)
		}

		server.Close()
		_, err = c.deliver(t.Context(), l.Alert, "")
		if _, passing := errors.AsType[*passingError](err); !passing || strings.Contains(err.Error(), "127.0.0.1") {
			t.Errorf("with the server gone: %v", err)
		}
	}
}

func TestProgramsGetTextAsText(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-ins are shell scripts")
	}
	auto := func(n *config.Notify) { n.Desktop = config.Auto }
	toastXML := `<toast><visual><binding template="ToastGeneric"><text>-api needs permission</text><text>&lt;!channel&gt; &amp; *a*; $(b)` +
		"\nclaude</text></binding></visual></toast>"
	for _, tc := range []struct {
		name   string
		change func(*config.Notify)
		want   []string
	}{
		{"terminal-notifier", auto, []string{`[-title][\-api needs permission]`, " jump -- -api]<!channel>", "[-remove][flocktop-" + tagOf("key")}},
		{"osascript", auto, []string{"[end run][--][<!channel> & *a*; $(b)\nclaude][-api needs permission]"}},
		{powerShell, auto, []string{powerShellText(toastXML), "History.Remove(" + powerShellText(tagOf("key"))}},
		{"paplay", func(n *config.Notify) { n.Sound, n.SoundFile = true, "/bin/sh" }, []string{"[/bin/sh]"}},
		{"mine", func(n *config.Notify) { n.Command = []config.Secret{config.NewSecret("mine"), config.NewSecret("a b")} }, []string{`[a b]{"source":"flocktop","event":"waiting"`, "\n-api needs permission"}},
	} {
		folder := t.TempDir()
		t.Setenv("PATH", folder)
		script := "#!/bin/sh\n{ printf '[%s]' \"$@\"; /bin/cat; echo \"$FLOCKTOP_TITLE\"; } >>\"$0.log\"\n"
		if err := os.WriteFile(filepath.Join(folder, tc.name), []byte(script), 0o700); err != nil {
			t.Fatal(err)
		}
		c := only(tc.change, nil)
		receipt, sendErr := c.deliver(t.Context(), awkward(), "")
		_, err := c.deliver(t.Context(), Alert{Kind: Withdrawn}, receipt)
		log, _ := os.ReadFile(filepath.Join(folder, tc.name+".log"))
		got := string(log)
		for line := range strings.Lines(got) {
			if _, encoded, ok := strings.Cut(line, "[-EncodedCommand]["); ok {
				wide, _ := base64.StdEncoding.DecodeString(strings.TrimRight(encoded, "]\n"))
				got += strings.ReplaceAll(string(wide), "\x00", "")
			}
		}
		for _, want := range tc.want {
			if !strings.Contains(got, want) || err != nil || sendErr != nil {
				t.Errorf("%s: %v, %v; got %s\nwant %s in it", tc.name, sendErr, err, got, want)
			}
		}
	}
}

func TestTerminalSequences(t *testing.T) {
	for code, want := range map[string]string{
		"auto":   "\a",
		"osc9":   "\a\x1b]9;flocktop: a;b: ␛c d\x1b\\",
		"osc777": "\a\x1b]777;notify;a,b;␛c d\x1b\\",
		"osc99":  "\a\x1b]99;i=cbf29ce484222325:d=0:e=1;YTti\x1b\\\x1b]99;i=cbf29ce484222325:p=body:e=1;4pCbYyBk\x1b\\",
	} {
		var screen strings.Builder
		_, err := only(func(n *config.Notify) { n.Terminal = code }, &screen).deliver(t.Context(), Alert{Title: "a;b", Body: "\x1bc\nd"}, "")
		if screen.String() != want || err != nil {
			t.Errorf("%s: %q, %v", code, &screen, err)
		}
	}
}

func TestABareMachineFailsOnlyForWhatWasAskedFor(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	channels := Channels(config.Notify{Desktop: config.Auto, Terminal: config.Auto, Sound: true}, Surroundings{Getenv: noEnv})
	for _, h := range Examine(t.Context(), t.TempDir(), channels, true, time.Now) {
		if asked := h.Name == "sound"; h.Absent == asked || (h.Err != nil) != asked {
			t.Errorf("%+v", h)
		}
	}
}
