//go:build linux

package workload

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/flocktop/flocktop/bench/lookalike"
	"github.com/flocktop/flocktop/bench/transcript"
)

const question = "Should amounts be stored in cents?"

// installClaude lays the program out as npm does: a link named claude to a file named claude.exe.
func installClaude() error {
	program, link := home(".npm-global/lib/node_modules/@anthropic-ai/claude-code/bin/claude.exe"), lookalike.Command("claude").Program()
	return errors.Join(lookalike.Install(program), os.MkdirAll(filepath.Dir(link), 0o700), os.Symlink(program, link))
}

func (s *session) claudeProcesses() lookalike.Process {
	agent := lookalike.Command("claude", mcpServer(s.Transcript, lookalike.ParentPID))
	agent.Label = s.ID
	if s.resumed {
		agent.Argv = append(agent.Argv, "--resume", s.ID)
	}
	switch s.activity {
	case runningTool, stuckInTool:
		agent.Children = append(agent.Children, s.bashTool(testCommand, lookalike.Command("node node_modules/.bin/jest")))
	case background:
		server := lookalike.Command("node node_modules/.bin/astro dev")
		server.Port = 4321 + s.repeat
		agent.Children = append(agent.Children, s.bashTool("pnpm dev", server))
	}
	return agent
}

func (s *session) bashTool(command string, worker lookalike.Process) lookalike.Process {
	script := fmt.Sprintf("source %s/shell-snapshots/snapshot-bash-qwertyuiopas.sh 2>/dev/null || true && eval '%s' < /dev/null"+
		" && pwd -P >| %s/claude-1f2e-cwd", s.Store, command, os.TempDir())
	return lookalike.Process{
		Argv: []string{"/bin/bash", "-c", script}, Env: toolEnvironment(s.Transcript, lookalike.ParentPID), Detached: true,
		Children: []lookalike.Process{lookalike.Command(command, worker)},
	}
}

func mcpServer(t *transcript.Transcript, claudePID string) lookalike.Process {
	server := lookalike.Command("node " + home(".npm/_npx/9c1d/node_modules/.bin/mcp-server-memory"))
	server.Env = append(claudeMarkers(t, claudePID, "harness"), "CLAUDE_PROJECT_DIR="+t.Cwd)
	return server
}

// toolEnvironment is what an agent adds to the environment of the commands that it runs.
func toolEnvironment(t *transcript.Transcript, agentPID string) []string {
	if t.Agent == transcript.Codex {
		return []string{"CODEX_THREAD_ID=" + t.ID, "CODEX_SESSION_ID=" + t.ID, "CODEX_VERSION=" + transcript.CodexVersion, "CODEX_CI=1"}
	}
	return append(claudeMarkers(t, agentPID, "agent"), "CLAUDE_PID="+agentPID, "CLAUDE_CODE_CHILD_SESSION=1")
}

func claudeMarkers(t *transcript.Transcript, claudePID, user string) []string {
	return []string{
		"CLAUDECODE=1", "CLAUDE_CODE_ENTRYPOINT=cli", "CLAUDE_CODE_SESSION_ID=" + t.ID,
		"CLAUDE_CODE_MESSAGING_SOCKET=" + messagingSocket(claudePID),
		"AI_AGENT=claude-code_" + strings.ReplaceAll(transcript.ClaudeVersion, ".", "-") + "_" + user,
	}
}

func messagingSocket(claudePID string) string {
	return filepath.Join(os.Getenv("XDG_RUNTIME_DIR"), "cc-socks", claudePID+".sock")
}

func (s *session) claudeScreen() string {
	rule := strings.Repeat("─", 120) + "\n"
	switch s.activity {
	case needsApproval:
		return rule + " Bash command\n " + riskyCommand + "\n Do you want to proceed?\n ❯ 1. Yes\n   2. No\n\n tab to amend · esc to cancel"
	case asksQuestion:
		return rule + " Ask · Choice\n\n " + question + "\n\n ❯ 1. Yes\n   2. No\n   3. Type something else\n\n enter to select · esc to cancel"
	case done, background:
		return "● All tests pass now.\n" + rule + "❯ \n" + rule
	default:
		return "✽ Working…\n" + rule + "❯ \n" + rule + "  esc to interrupt"
	}
}

// sessionFile is sessions/<pid>.json.
type sessionFile struct {
	PID             int    `json:"pid"`
	SessionID       string `json:"sessionId"`
	Cwd             string `json:"cwd"`
	StartedAt       int64  `json:"startedAt"`
	ProcStart       string `json:"procStart"`
	Version         string `json:"version"`
	PeerProtocol    int    `json:"peerProtocol"`
	Kind            string `json:"kind"`
	Entrypoint      string `json:"entrypoint"`
	PIDDomain       string `json:"pidDomain"`
	Tmux            string `json:"tmux,omitempty"`
	MessagingSocket string `json:"messagingSocketPath"`
	Name            string `json:"name"`
	NameSource      string `json:"nameSource"`
	Status          string `json:"status"`
	UpdatedAt       int64  `json:"updatedAt"`
	StatusUpdatedAt int64  `json:"statusUpdatedAt"`
	PromptedAt      int64  `json:"promptedAt"`
	WaitingFor      string `json:"waitingFor,omitempty"`
}

func (s *session) writeSessionFile() error {
	ticks, err := startTicks(s.pid)
	if err != nil {
		return err
	}
	return s.writeSessionFileOf(ticks)
}

// writeSessionFileOf writes the file for the process that has the session's pid and started at the given tick.
func (s *session) writeSessionFileOf(startTicks string) error {
	namespace, err := os.Readlink("/proc/self/ns/pid")
	if err != nil {
		return err
	}
	machine, _ := os.ReadFile("/etc/machine-id") // a container may have none
	pid := strconv.Itoa(s.pid)
	file := sessionFile{
		PID: s.pid, SessionID: s.ID, Cwd: s.Cwd, StartedAt: s.Started.UnixMilli(), ProcStart: startTicks,
		Version: transcript.ClaudeVersion, PeerProtocol: 1, Kind: "interactive", Entrypoint: "cli",
		PIDDomain: fmt.Sprintf("linux:%s:%s", bytes.TrimSpace(machine), namespace), Tmux: s.pane.path,
		MessagingSocket: messagingSocket(pid), Name: s.Title, NameSource: "auto",
		UpdatedAt: s.Now.UnixMilli(), StatusUpdatedAt: s.Now.UnixMilli(), PromptedAt: s.Started.UnixMilli(),
	}
	switch s.activity {
	case done:
		file.Status = "idle"
	case background:
		file.Status = "shell"
	case needsApproval:
		file.Status, file.WaitingFor = "waiting", "permission prompt"
	case asksQuestion:
		file.Status, file.WaitingFor = "waiting", "input needed"
	default:
		file.Status = "busy"
	}
	data, err := json.Marshal(file)
	if err != nil {
		return err
	}
	return overwrite(filepath.Join(s.Store, "sessions", pid+".json"), data)
}

// overwrite writes in place and then cuts off the old tail, as Claude Code does.
func overwrite(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Truncate(int64(len(data))), file.Close())
}

// startTicks returns field 22 of proc_pid_stat(5), by which both agents tell a process from a later one with its pid.
func startTicks(pid int) (string, error) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return "", err
	}
	fromThird := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	return fromThird[22-3], nil
}
