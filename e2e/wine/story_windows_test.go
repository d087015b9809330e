package wine

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/windows"
)

const (
	claudeID = "1e829dc7-41fa-4678-9619-53bafb253828"
	endedID  = "77aa9dc7-41fa-4678-9619-53bafb253828"
	codexID  = "0b5c1f7e-41fa-4678-9619-53bafb253828"
)

// machine is a scratch home in Wine.
type machine struct {
	*testing.T
	program, home string
}

type process struct {
	PID   int
	Ports []int
}

type session struct {
	ID, Agent, State, Link, Cwd, Project string
	PID                                  int
	Terminal                             *struct{ TTY string }
	Usage                                struct{ Total int }
	RSS                                  int `json:"rss_bytes"`
	Ports                                []int
}

type listing struct {
	Sessions  []session
	Leftovers []struct {
		PID       int
		Session   string
		Certain   bool
		Processes []process
	}
	Problems []struct{ Message string }
}

func newMachine(t *testing.T) *machine {
	m := &machine{T: t, program: os.Getenv("FLOCKTOP_EXE"), home: `C:\Users\Zoë Smith`}
	if m.program == "" || windows.NewLazySystemDLL("ntdll.dll").NewProc("wine_get_version").Find() != nil {
		t.Skip("it lists and ends processes, so it runs only in the sandbox that TestUnderWine makes on Linux")
	}
	t.Setenv("USERPROFILE", m.home)
	self, err := os.ReadFile(os.Args[0])
	m.must(err)
	for _, name := range []string{"pwsh.exe", "claude.exe", "codex.exe", "ollama.exe", "bash.exe", "NODE.EXE"} {
		m.write(`bin\`+name, string(self))
	}
	return m
}

func (m *machine) must(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func (m *machine) write(name, content string) string {
	m.Helper()
	path := filepath.Join(m.home, name)
	m.must(errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)))
	return path
}

func (m *machine) until(condition func() error) {
	m.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(50 * time.Millisecond) {
		if err := condition(); err == nil || time.Now().After(deadline) {
			m.must(err)
			return
		}
	}
}

// await returns what a look-alike has told, once it is ready.
func (m *machine) await(label string) (self told) {
	m.Helper()
	m.until(func() error {
		data, err := os.ReadFile(reportOf(label))
		if err = errors.Join(err, json.Unmarshal(data, &self)); err != nil {
			return fmt.Errorf("%s: %w: %s", label, err, data)
		}
		return nil
	})
	return self
}

func runs(pid int) bool {
	process, err := windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(pid))
	if err != nil {
		return false
	}
	defer func() { _ = windows.CloseHandle(process) }()
	event, _ := windows.WaitForSingleObject(process, 0)
	return event != windows.WAIT_OBJECT_0
}

func (m *machine) flocktop(exitCode int, args ...string) string {
	m.Helper()
	var remarks strings.Builder
	command := exec.CommandContext(m.Context(), m.program, args...)
	command.Stderr = &remarks
	out, err := command.Output()
	if m.Logf("flocktop %s\n%s%s", strings.Join(args, " "), out, &remarks); command.ProcessState.ExitCode() != exitCode {
		m.Fatalf("want exit code %d: %v", exitCode, err)
	}
	return string(out) + remarks.String()
}

func (m *machine) list(command string) (l listing) {
	m.Helper()
	m.must(json.NewDecoder(strings.NewReader(m.flocktop(0, command, "--json"))).Decode(&l))
	return l
}

func (m *machine) check(holds bool, what string) {
	m.Helper()
	if !holds {
		m.Error("wanted: " + what)
	}
}

// transcript writes one finished turn of Claude Code's, of 1,111 tokens, with Windows's line ends.
func (m *machine) transcript(id, cwd string) {
	common := fmt.Sprintf(`"sessionId":%q,"cwd":%q,"timestamp":%q`, id, cwd, time.Now().UTC().Format(time.RFC3339))
	m.write(`.claude\projects\`+regexp.MustCompile(`[^a-zA-Z0-9]`).ReplaceAllString(cwd, "-")+`\`+id+".jsonl",
		`{"type":"user","uuid":"u","message":{"role":"user","content":"Fix the login"},`+common+"}\r\n"+
			`{"type":"assistant","uuid":"a","message":{"id":"msg_`+id+`","model":"claude-opus-4-1","role":"assistant","stop_reason":"end_turn",`+
			`"content":[{"type":"text","text":"Done."}],"usage":{"input_tokens":1,"cache_creation_input_tokens":10,`+
			`"cache_read_input_tokens":100,"output_tokens":1000}},`+common+"}\r\n")
}

func TestADayOnWindows(t *testing.T) {
	m := newMachine(t)
	api := filepath.Dir(m.write(`R&D api\README`, ""))
	marks := func(id string) []string { return []string{"CLAUDE_PID={parent}", "CLAUDE_CODE_SESSION_ID=" + id} }
	server := func(label string, below ...part) part {
		return part{Label: label, Args: []string{"NODE.EXE", "server.js"}, Listen: true, Starts: below}
	}
	shell := func(id string, child part) part {
		return part{Label: child.Label + " shell", Args: []string{"bash.exe", "-c", "npm run dev &"}, Env: marks(id), Leave: true, Starts: []part{child}}
	}
	terminal := part{Label: "terminal", Args: []string{"pwsh.exe"}, Folder: api, Env: []string{"HOME=/c/elsewhere"}, Starts: []part{
		{Label: "claude", Args: []string{"claude.exe"}, Console: true, Starts: []part{shell(claudeID, server("wanted"))}},
		{Label: "ended", Args: []string{"claude.exe"}, Console: true, Leave: true, Starts: []part{shell(endedID, server("left", server("worker")))}},
		{Label: "codex", Args: []string{"codex.exe"}, Console: true, Hold: m.write(`.codex\thread-writer-locks\`+codexID+".lock", "")},
		{Label: "ollama", Args: []string{"ollama.exe", "run", "qwen3"}, Console: true},
		{Label: "piped", Args: []string{"ollama.exe", "run", "embedder"}},
		{Label: "script", Args: []string{"bash.exe", "start.sh"}, Leave: true, Starts: []part{server("yours")}},
	}}
	m.must(terminal.start(windows.CREATE_NO_WINDOW))
	m.await("terminal")
	m.await("piped")
	claude, codex, ollama := m.await("claude"), m.await("codex"), m.await("ollama")
	wanted, left, worker, yours := m.await("wanted"), m.await("left"), m.await("worker"), m.await("yours")
	for _, label := range []string{"ended", "script", "wanted shell", "left shell"} {
		pid := m.await(label).PID
		m.until(func() error {
			if runs(pid) {
				return errors.New(label + " still runs")
			}
			return nil
		})
	}
	m.transcript(claudeID, api)
	m.transcript(endedID, api)
	m.write(fmt.Sprintf(`.claude\sessions\%d.json`, claude.PID), fmt.Sprintf(
		`{"pid":%d,"procStartFt":"%d","pidDomain":"win32:pc","sessionId":%q,"cwd":%q,"status":"idle"}`, claude.PID, claude.Start, claudeID, api))

	board := m.list("list")
	on := func(self told) session {
		if at := slices.IndexFunc(board.Sessions, func(s session) bool { return s.PID == self.PID }); at >= 0 {
			return board.Sessions[at]
		}
		return session{}
	}
	s := on(claude)
	m.check(len(board.Sessions) == 3 && len(board.Problems) == 0, "three sessions, and no problem")
	m.check(s.ID == "claude:"+claudeID && s.Link == "exact" && s.State == "idle" && s.Usage.Total == 1111, "Claude's session, by its start time")
	m.check(s.Cwd == api && s.Project == "R&D api" && s.RSS > 0, "its folder and memory")
	m.check(slices.Equal(s.Ports, []int{wanted.Port}), "the port of its server, whose parent has exited")
	m.check(on(codex).ID == "codex:"+codexID && on(codex).Link == "exact", "Codex's thread, by the lock that it holds")
	m.check(on(ollama).Agent == "ollama", "the chat with a local model")
	m.check(s.Terminal != nil && on(codex).Terminal != nil && !strings.Contains(m.flocktop(0, "list"), "detached"), "all in a console")
	m.check(strings.Contains(m.flocktop(0, "usage", "--json"), `"total":2222`), "both transcripts in the ledger")

	found := m.list("leftovers").Leftovers
	if len(found) != 1 || found[0].PID != left.PID || !found[0].Certain || found[0].Session != "claude:"+endedID || len(found[0].Processes) != 2 {
		t.Fatal("wanted: one certain leftover, with its worker")
	}
	for _, refused := range []string{strconv.Itoa(yours.PID), strconv.Itoa(wanted.PID), fmt.Sprintf("%d@%d", left.PID, left.Start+1)} {
		m.flocktop(3, "kill", "--yes", refused)
	}
	m.check(runs(left.PID), "no kill yet")
	m.check(strings.Contains(m.flocktop(0, "kill", "--all", "--yes"), strconv.Itoa(worker.Port)), "the freed port")
	m.check(!runs(left.PID) && !runs(worker.PID), "the leftover ended")
	m.check(runs(yours.PID) && runs(wanted.PID) && runs(claude.PID), "nothing else ended")

	m.flocktop(1, "jump", "claude:"+claudeID)
	m.flocktop(3, "send", "claude:"+claudeID, "go on")
	m.flocktop(0, "stop", "--yes", "claude:"+claudeID)
	m.check(!runs(claude.PID), "the session stopped")
	found = m.list("leftovers").Leftovers
	m.check(len(found) == 1 && found[0].PID == wanted.PID, "its server left over")

	m.resumesThroughALauncher(api)
	m.installsHooks()
}

func (m *machine) resumesThroughALauncher(folder string) {
	launcher := m.write(`npm (x86)\claude.cmd`, "@\"%~dp0..\\bin\\claude.exe\" %*\r\n")
	m.Setenv("PATH", filepath.Dir(launcher)+";"+os.Getenv("PATH"))
	m.Setenv(partVariable, strings.TrimPrefix((&part{Label: "resumed", Leave: true}).variable(), partVariable+"="))
	m.flocktop(0, "resume", "claude:"+endedID)
	resumed := m.await("resumed")
	m.check(slices.Equal(resumed.Args, []string{"--resume", endedID}) && resumed.Folder == folder, fmt.Sprintf("a resume in its folder, not %+v", resumed))
	m.check(strings.HasPrefix(m.flocktop(0, "resume", "--print", "claude:"+endedID), "Set-Location -LiteralPath '"+folder+"'"), "a line for PowerShell")
}

// installsHooks installs from a folder with a space, and runs the command as an agent would.
func (m *machine) installsHooks() {
	program, err := os.ReadFile(m.program)
	m.must(err)
	m.program = m.write(`My Tools\flocktop.exe`, string(program))
	const original = "\ufeff{\r\n  \"model\": \"opus\"\r\n}\r\n"
	path := m.write(`.claude\settings.json`, original)
	m.flocktop(0, "hooks", "install")
	data, err := os.ReadFile(path)
	m.must(err)
	command := regexp.MustCompile(`"([^" ]+flocktop.exe hook --provider claude)"`).FindSubmatch(data)
	if command == nil {
		m.Fatalf("no command that needs no quotes in:\n%s", data)
	}
	words := strings.Fields(string(command[1]))
	hook := exec.CommandContext(m.Context(), words[0], words[1:]...)
	hook.Stdin = strings.NewReader(`{"hook_event_name":"UserPromptSubmit","session_id":"` + endedID + `"}`)
	m.must(hook.Run())
	records, _ := filepath.Glob(filepath.Join(m.home, `.local\state\flocktop\hooks\live\claude-*.jsonl`))
	m.check(len(records) == 1, "the hook's record")
	m.flocktop(0, "hooks", "remove")
	data, err = os.ReadFile(path)
	m.check(err == nil && string(data) == original, "the settings as they were")
}
