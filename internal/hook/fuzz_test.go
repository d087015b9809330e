package hook_test

import (
	"strings"
	"testing"

	"github.com/flocktop/flocktop/internal/text"
)

// FuzzPayloads holds that any events, one a line, leave records that can be read and shown, and that a payload which is no object is refused.
func FuzzPayloads(f *testing.F) {
	for provider, events := range map[string]string{
		"claude": `{"hook_event_name":"PreToolUse","session_id":"a","tool_name":"Bash","tool_use_id":"t","tool_input":{"command":"ls"},"cwd":"/a"}
{"hook_event_name":"PermissionRequest","session_id":"a","tool_name":"Bash","tool_input":{"command":"ls"}}`,
		"codex":  `{"hook_event_name":"Stop","session_id":"a","last_assistant_message":"Which?","model":"m"}`,
		"gemini": `{"hook_event_name":"Notification","session_id":"a","notification_type":"ToolPermission","details":{"type":"exec","command":"ls"}}`,
		"qwen":   `{"hook_event_name":"SessionStart","session_id":"a"}` + "\n" + `{"hook_event_name":"SessionEnd","session_id":"a"}`,
		"../x":   `{"event":"Any","id":"\u001b","waiting_for":"choice","input":{"questions":[{"question":"Red?"}]}}` + "\n[]",
	} {
		f.Add(provider, events)
	}
	f.Fuzz(func(t *testing.T, provider, events string) {
		d := newDesk(t)
		for payload := range strings.Lines(events) {
			before := d.Folder.LastRefusal().Count
			d.send(provider, payload)
			if why := d.Folder.LastRefusal(); !strings.Contains(payload, "{") && why.Count != before+1 || strings.Contains(why.Why, "cannot record") {
				t.Errorf("after %q the last refusal is %+v", payload, why)
			}
		}
		for _, r := range d.records() {
			if shown := r.Agent + r.Event + r.Action + r.Asked + r.Cwd + r.Model + r.TTY + r.Transcript; text.Visible(shown) != shown {
				t.Errorf("the record is %#v", r)
			}
		}
	})
}
