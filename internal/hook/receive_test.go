package hook_test

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/flocktop/flocktop/internal/agent/all"
	"github.com/flocktop/flocktop/internal/hook"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/proc/proctest"
)

// desk is a Receiver with a scratch folder, a made-up process table and a clock.
type desk struct {
	hook.Receiver
	t      *testing.T
	system *proctest.System
	env    map[string]string
	now    time.Time
}

func newDesk(t *testing.T) *desk {
	d := &desk{t: t, system: &proctest.System{}, env: map[string]string{}, now: time.Now()}
	d.Receiver = hook.Receiver{
		Folder: hook.FolderIn(t.TempDir()), Agents: all.Agents(), System: d.system, Summon: func() {},
		Getenv: func(name string) string { return d.env[name] }, Now: func() time.Time { return d.now },
	}
	return d
}

func (d *desk) start(pid, parent int, age time.Duration, args ...string) {
	d.system.Add(&proctest.Process{Args: args, Stat: proc.Stat{
		ID: proc.ID{PID: pid, Start: uint64(pid)}, PPID: parent, Name: args[0], StartedAt: d.now.Add(-age),
	}})
}

func (d *desk) send(provider, payload string) {
	d.t.Helper()
	var out strings.Builder
	if d.Receive(d.t.Context(), provider, strings.NewReader(payload), &out); out.Len() > 0 {
		d.t.Errorf("the hook printed %q", &out)
	}
}

func (d *desk) records() (records []*hook.Record) {
	d.t.Helper()
	paths, _ := filepath.Glob(filepath.Join(string(d.Folder), "*", "*.jsonl"))
	for _, path := range paths {
		record, err := hook.Read(path)
		if err != nil {
			d.t.Fatal(err)
		}
		if record != nil {
			records = append(records, record)
		}
	}
	return records
}

// summary has a line for each record: "tool:1 waiting/permission Bash: ls".
func (d *desk) summary() string {
	var lines []string
	for _, r := range d.records() {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s %s/%s %s", r.ID(), r.State, r.Reason, r.Action)))
	}
	return strings.Join(lines, "\n")
}

func TestEventsBecomeStates(t *testing.T) {
	const (
		request = `"event":"PermissionRequest","tool":"Bash","input":{"command":"cat explanation.md"}`
		prompt  = `"event":"Notification","notificationType":" Permission_Prompt ","message":"It needs you"`
		idle    = `"event":"Notification","notification_type":"idle_prompt","message":"Still there?"`
	)
	for _, tc := range []struct {
		want   string
		events []string
	}{
		{"working/ Building", []string{`"event_name":"SessionStart","lastAction":"Building","requires_action":true`}},
		{"working/tool Bash: cat explanation.md", []string{request}},
		{"waiting/permission Bash: cat explanation.md", []string{request, prompt}},
		{"waiting/permission Bash: cat explanation.md", []string{request, prompt, idle, prompt}},
		{"waiting/permission It needs you", []string{request, `"event":"Stop"`, prompt}},
		{"working/ Bash: ls", []string{request, prompt, `"event":"PostToolUse","toolName":"Bash","toolInput":{"command":"ls"}`}},
		{"waiting/permission Bash: cat explanation.md", []string{request + `,"interactive":1,"needsUserAction":"YES"`}},
		{"idle/done Bye", []string{`"event":"Any","requiresInput":"off","waiting_for":"approval","title":"Bye"`}},
		{"waiting/question Which?", []string{`"hookEventName":"Any","interactionType":"User-Input","question":"Which?"`}},
		{"waiting/question Ask: Red?", []string{`"event":"PreToolUse","tool":"Ask","input":{"questions":[{"question":"Red?"}]}`}},
		{"waiting/question Pick", []string{`"event":"Notification","choices":["a"],"message":"Pick"`}},
		{"working/tool Ask", []string{`"event":"PreToolUse","tool":"Ask","input":{"options":[ ]}`}},
		{"waiting/plan ExitPlanMode", []string{`"event":"PermissionRequest","tool":"ExitPlanMode","requires":"approval"`}},
		{"idle/asked **Run this?**", []string{`"event":"Stop","last_assistant_message":"Ready.\n**Run this?**\n` + "```sh\\nls\\n```" + `"`}},
		{"idle/done Why? Because.", []string{`"event":"Stop","last_assistant_message":"Why? Because.\nDone."`, idle}},
		{"waiting/error rate_limit", []string{`"event":"StopFailure","error":"rate_limit"`}},
		{"working/", []string{`"event":"UserPromptSubmit"`, `"event":"stop"`}},
		{"ended/exited", []string{`"event":"SessionStart"`, `"event":"SessionEnd","requires_action":true`}},
		{"working/tool Bash: deploy --token=*** ␛[2J", []string{`"event":"PreToolUse","tool":"Bash","input":{"command":"deploy --token=hunter2 \u001b[2J"}`}},
	} {
		d := newDesk(t)
		for _, event := range tc.events {
			d.send("tool", `{"id":"1",`+event+`}`)
			d.now = d.now.Add(time.Second)
		}
		if got := d.summary(); got != "tool:1 "+tc.want {
			t.Errorf("%q gives %q, want %q", tc.events, got, tc.want)
		}
	}
}

func TestWhoSentIt(t *testing.T) {
	for _, tc := range []struct{ provider, payload, want string }{
		{"", `{"hook_event_name":"SessionStart","session_id":"a","source":"startup"}`, "claude:a idle/"},
		{"Claude_Code", "\ufeff" + `{"event":"Stop","sessionId":"a"}` + "\r\n", "claude:a idle/done"},
		{"claude", `{"provider":" My_Tool ","event":"Stop","session_id":"","thread_id":7,"threadId":"my-tool:a"}`, "my-tool:a idle/done"},
		{"../x:y", `{"event":"Stop","id":"../../a"}`, "-.-x-y:../../a idle/done"},
		{"codex", `{"provider":" ","event":"Stop","id":"a"}`, "codex:a idle/done"},
		{"claude", `{"hookEventName":"stop","sessionId":"a","reason":"end_turn","lastAssistantMessage":"hello","hook_event_name":"Stop","session_id":"a"}`, "grok:a idle/done hello"},
		{"claude", `{"hookEventName":"stop","reason":"shutdown","hook_event_name":"Stop","session_id":"a"}`, ""},
		{"claude", `{"hook_event_name":"beforeSubmitPrompt","conversation_id":"a","cursor_version":"2.0","workspace_roots":["/p"]}`, "cursor:a working/"},
	} {
		d := newDesk(t)
		if d.send(tc.provider, tc.payload); d.summary() != tc.want {
			t.Errorf("%s as %q gives %q, want %q", tc.payload, tc.provider, d.summary(), tc.want)
		}
	}
}

func TestBadPayloadsAreOnlyNoted(t *testing.T) {
	d := newDesk(t)
	for i, tc := range [][2]string{
		{"", "empty"}, {"[1]", "not a JSON object"}, {`{"event":"Stop","id":"secret`, "not a JSON object"},
		{"\xff\xfe{\x00}\x00", "UTF-16"}, {`{"id":"secret"}`, `no "event"`}, {`{"event":"Stop","id":7}`, `no "session_id"`},
		{`{"event":"Stop","id":"` + strings.Repeat("x", 300) + `"}`, "longer than"},
		{`{"event":"Stop","id":"1","x":"` + strings.Repeat("x", hook.MaxPayload) + `"}`, "larger than 16 MiB"},
	} {
		d.send("tool", tc[0])
		if last := d.Folder.LastRefusal(); last.Count != i+1 || !strings.Contains(last.Why, tc[1]) || strings.Contains(last.Why, "secret") {
			t.Errorf("%.40q is noted as %+v, want %q", tc[0], last, tc[1])
		}
	}
	if got := d.summary(); got != "" {
		t.Errorf("recorded %q", got)
	}
}

func TestStdinNeedNotBeClosed(t *testing.T) {
	t.Parallel()
	for payload, want := range map[string]string{`{"event":"Stop","id":"1"}`: "tool:1 idle/done", `{"event":`: ""} {
		d := newDesk(t)
		rest, open := io.Pipe()
		d.Receive(t.Context(), "tool", io.MultiReader(strings.NewReader(payload), rest), io.Discard)
		if _ = open.Close(); d.summary() != want {
			t.Errorf("%s gives %q", payload, d.summary())
		}
	}
}

func TestASlowSenderHasTimeForAsLongAsItSends(t *testing.T) {
	d := newDesk(t)
	synctest.Test(t, func(t *testing.T) {
		stdin, sender := io.Pipe()
		go func() {
			for _, part := range []string{`{"event":`, `"Stop",`, `"id":"1"}`} {
				time.Sleep(1500 * time.Millisecond) // on synctest's clock
				_, _ = io.WriteString(sender, part)
			}
			_ = sender.Close()
		}()
		d.Receive(t.Context(), "tool", stdin, io.Discard)
	})
	if got := d.summary(); got != "tool:1 idle/done" {
		t.Errorf("recorded %q", got)
	}
}

func TestConcurrentHooksLoseNothingAndKeepTheirOrder(t *testing.T) {
	const hooks = 120 // enough to fill the file, so that it is replaced meanwhile
	d := newDesk(t)
	var (
		running  sync.WaitGroup
		summoned atomic.Int32
	)
	for i := range hooks {
		r := d.Receiver
		r.Now = func() time.Time { return d.now.Add(-time.Duration(i) * time.Millisecond) }
		r.Summon = func() {
			if r.Folder.MaySummon(r.Now()) {
				summoned.Add(1)
			}
		}
		running.Go(func() {
			payload := fmt.Sprintf(`{"event":"PostToolUse","id":"1","message":"%d ago","cwd":%q}`, i, strings.Repeat("/x", 100))
			r.Receive(t.Context(), "tool", strings.NewReader(payload), io.Discard)
		})
	}
	running.Wait()
	if got := d.records()[0]; got.Events != hooks || got.Action != "0 ago" || summoned.Load() != 1 {
		t.Errorf("%d events, the last %q, and %d watchers; want %d, the latest, and 1", got.Events, got.Action, summoned.Load(), hooks)
	}
}

func TestTheSenderIsBelowTheUsersShell(t *testing.T) {
	const young, old = 0, time.Hour
	type ancestor struct {
		age     time.Duration
		command string
	}
	for name, tc := range map[string]struct {
		chain []ancestor // from the hook's parent up, with pids from 10
		want  []int
	}{
		"through sh -c":         {[]ancestor{{young, "sh -c x"}, {young, "tool"}, {old, "make"}}, []int{10, 11}},
		"through a script":      {[]ancestor{{young, "python3 tell.py"}, {old, "node tool.js"}, {old, "make"}}, []int{10, 11}},
		"a script of its own":   {[]ancestor{{old, "bash tool.sh"}, {old, "make"}}, []int{10}},
		"a script just started": {[]ancestor{{young, "bash tool.sh"}, {old, "zsh -l"}}, []int{10}},
		"typed by hand":         {[]ancestor{{old, "zsh -l"}, {old, "tmux"}}, []int{10}},
	} {
		d := newDesk(t)
		for i, a := range tc.chain {
			d.start(10+i, 11+i, a.age, strings.Fields(a.command)...)
		}
		d.Parent = 10
		d.send("tool", `{"event":"Stop","id":"1"}`)
		var got []int
		for _, sender := range d.records()[0].Senders {
			got = append(got, sender.PID)
		}
		if !cmp.Equal(got, tc.want) {
			t.Errorf("%s: the senders are %v, want %v", name, got, tc.want)
		}
	}
}

func TestThePayloadLogIsOptInPrivateMaskedAndCapped(t *testing.T) {
	d := newDesk(t)
	payload := `{"event":"UserPromptSubmit","id":"1","prompt":"my words, API_TOKEN=hunter2 ` + strings.Repeat("x", 900<<10) + `"}`
	kept := func() (all string) {
		err := filepath.Walk(string(d.Folder), func(path string, info fs.FileInfo, err error) error {
			if err == nil && info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
				t.Errorf("%s has mode %v", path, info.Mode())
			}
			data, _ := os.ReadFile(path)
			all += string(data)
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
		return all
	}
	if d.send("tool", payload); strings.Contains(kept(), "my words") {
		t.Error("the prompt was kept without the log")
	}
	d.LogPayloads = true
	for range 26 {
		d.send("tool", payload)
	}
	if all := kept(); !strings.Contains(all, `"prompt":"my words, API_TOKEN=*** `) || strings.Contains(all, "hunter2") || len(all) > 20<<20 {
		t.Errorf("the log has %d bytes: %.300s", len(all), all)
	}
}

func TestDamagedAndNewerRecords(t *testing.T) {
	d := newDesk(t)
	d.send("tool", `{"event":"SessionStart","id":"1"}`)
	paths, _ := filepath.Glob(filepath.Join(d.Folder.Live(), "*"))
	for content, want := range map[string]string{"{\"format\":1}\n{\"cut": `"state":"idle"`, "{\"format\":2}\n": `{"format":2}`} {
		if err := os.WriteFile(paths[0], []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		d.send("tool", `{"event":"Stop","id":"1"}`)
		if data, _ := os.ReadFile(paths[0]); !strings.Contains(string(data), want) || strings.Count(string(data), "\n") != 1 {
			t.Errorf("after %q the record is %q", content, data)
		}
	}
}

func TestGarbageIsWhatIsOverAndOld(t *testing.T) {
	d := newDesk(t)
	for pid, id := range map[int]string{10: "alive", 11: "dead", 12: "ended"} {
		d.start(pid, 1, time.Hour, "tool")
		d.send("tool", fmt.Sprintf(`{"event":"Stop","id":%q,"pid":%d}`, id, pid))
	}
	d.send("tool", `{"event":"SessionEnd","id":"ended"}`)
	delete(d.system.Processes, 11)
	reasons := func(before time.Time) (all []string) {
		found, err := d.Folder.Garbage(proc.NewTable(d.system, nil), d.now, before)
		if err != nil {
			t.Fatal(err)
		}
		for _, garbage := range found {
			all = append(all, garbage.Reason)
		}
		return all
	}
	want := []string{"the hook record of tool:dead: its process is gone", "the hook record of tool:ended: it reported its end"}
	if recent, old := reasons(d.now.Add(-time.Hour)), reasons(d.now.Add(time.Hour)); recent != nil || !cmp.Equal(old, want) {
		t.Errorf("recent garbage is %q, and old garbage %q", recent, old)
	}

	d.send("tool", `{"event":"Stop","id":"new"}`)
	if live, _ := os.ReadDir(d.Folder.Live()); len(live) != 2 {
		t.Errorf("a new session left %d live records, want the two that live", len(live))
	}
}
