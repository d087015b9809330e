package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/flocktop/flocktop/e2e/rig"
	"github.com/flocktop/flocktop/internal/sandbox"
)

// capped runs flocktop with less memory than the largest inputs here would take if they were held, or followed to their depth.
const capped = "prlimit --data=200000000 flocktop "

// response is a line of a Claude Code transcript with 100 tokens.
func response(id, content string) string {
	return fmt.Sprintf(`{"type":"assistant","timestamp":"2026-01-02T03:04:05Z","cwd":"/work","message":{"id":%q,"model":"claude-opus-5-6",`+
		`"content":[%s],"usage":{"input_tokens":100}}}`+"\n", "msg_0123456789abcdef_"+id, content)
}

func TestWhatIsBeyondALimitIsRefusedWithinACapOnMemory(t *testing.T) {
	rig.Story(t, func(w *rig.World) {
		const (
			id         = "aaaaaaaa-0000-4000-8000-00000000000a"
			transcript = sandbox.Home + "/.claude/projects/-work/" + id + ".jsonl"
		)
		nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
		bytesOf := func(count int) string { return fmt.Sprintf("head -c %d /dev/zero | tr '\\0' x", count) }

		// One line has 210 MB of text, and one a tool's input that is half a million deep.
		before, after, _ := strings.Cut(response("long", `{"type":"text","text":"HERE"}`), "HERE")
		w.WriteFile(transcript, response("deep", `{"type":"tool_use","id":"t","name":"Bash","input":{"command":"ls","a":`+nested(500_000)+`}}`)+before)
		w.Prints(fmt.Sprintf("{ %s; echo '%s'; } >>%s", bytesOf(210e6), strings.TrimSpace(after), transcript), 0)
		w.Prints(capped+"usage --json", 0, `"total":200`)
		w.Prints(capped+"show --json "+id, 0, `"total":200`)
		w.Prints("rm "+transcript, 0)

		const start = `echo -n '{"event":"Stop","session_id":"%s","last_action":"fits","more":'`
		w.WriteFile("/tmp/deep", nested(100_000))
		for _, c := range []struct{ session, more, refusal string }{
			{"large", `echo -n '"'; ` + bytesOf(15<<20) + `; echo '"}'`, ""},
			{"nested", "echo '" + nested(500) + "}'", ""},
			{"larger", `echo -n '"'; ` + bytesOf(17<<20) + `; echo '"}'`, "larger than 16 MiB"},
			{"deeper", "cat /tmp/deep; echo }", "nested"},
		} {
			w.Prints(fmt.Sprintf("set +o pipefail; { "+start+"; %s; } | %s hook tool >/tmp/said 2>&1 && cmp /tmp/said /dev/null", c.session, c.more, capped), 0)
			if c.refusal == "" {
				w.Prints("flocktop show tool:"+c.session, 0, "fits")
			} else {
				w.Prints("flocktop show tool:"+c.session, 1)
				w.Prints("flocktop doctor", 0, c.refusal)
			}
		}

		const settings, config = sandbox.Home + "/.claude/settings.json", sandbox.Home + "/.config/flocktop/config.toml"
		for content, refusal := range map[string]string{nested(4e6): "nested", strings.Repeat(" ", 17<<20): "larger than 16 MiB"} {
			w.WriteFile(settings, `{"a":`+content+",}")
			w.Prints(capped+"hooks install claude", 1, "settings.json", refusal)
			w.WriteFile(config, "a = "+content)
			w.Prints(capped+"list", 1, "config.toml", refusal)
			w.WriteFile(config, "")
		}
		w.WriteFile(settings, `{"a":`+nested(4e6)+",}")
		look := w.NewLookAlike("api")
		w.Tmux(rig.DefaultServer).Open(sandbox.Home).Type(look.Command)
		w.WriteFile(fmt.Sprintf("%s/.claude/sessions/%d.json", sandbox.Home, look.PID()), `{"a":`+nested(4e6)+",}")
		w.Until(func() error {
			if got := w.Shell(capped + "list --json"); !strings.Contains(got.Stdout, look.ID()) {
				return fmt.Errorf("%.500s%.500s", got.Stdout, got.Stderr)
			}
			return nil
		})
	})
}
