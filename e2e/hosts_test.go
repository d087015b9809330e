package e2e

import (
	"encoding/json"
	"strconv"
	"testing"

	"github.com/flocktop/flocktop/e2e/model"
	"github.com/flocktop/flocktop/e2e/rig"
	"github.com/flocktop/flocktop/internal/sandbox"
)

func TestALaptopWorksAnotherHostThroughSSH(t *testing.T) {
	rig.Story(t, func(far *rig.World) {
		const heard = rig.LaptopHome + "/heard"
		link, laptop := far.ServeSSH("gpu-box"), far.Laptop()
		far.WriteFile(sandbox.Home+"/.bashrc", "printf 'Welcome! {'\n")
		settings := "[hosts.gpu-box]\nssh = 'gpu-box'\n[notify]\nleftovers = false\ncommand = ['sh', '-c', 'echo \"$FLOCKTOP_TITLE\" >>" + heard + "']\n"
		far.WriteFile(rig.LaptopHome+"/.config/flocktop/config.toml", settings)
		laptop.Says(1, "gpu-box: flocktop is not installed there", "show", "gpu-box/api")
		far.Run("bash", "-c", `mkdir -p ~/.local/bin && ln -s "$(command -v flocktop)" ~/.local/bin/`)

		claude := far.StartClaude(rig.Launch{})
		id := "gpu-box/" + claude.ID()
		tmux := laptop.Tmux("laptop")
		screen := tmux.Open(rig.LaptopHome)
		screen.Type("flocktop")
		far.WriteFile(rig.API+"/detach.sh", `echo ran >>runs; setsid sleep 600 >/dev/null 2>&1 &`)
		claude.Prompt("Start the server", model.Bash("sh detach.sh"))
		screen.UntilMatches(`permission .* gpu-box .*claude`)
		const oneAlert = "gpu-box/api needs permission\n"
		far.UntilHolds(heard, oneAlert)

		// A name or a pid with no host is the laptop's, and a wrong prompt is refused by the host.
		laptop.Says(1, "no such session", "answer", "api", "allow")
		laptop.Says(1, "no such session", "stop", strconv.Itoa(claude.PID), "--yes")
		laptop.Says(3, "waits at a dialog", "send", "gpu-box/api", "Hello")

		link.Cut()
		screen.UntilMatches(`stale .* gpu-box .*claude`)
		if b := laptop.List(); len(b.Problems) != 1 || len(b.Sessions) != 0 {
			far.Fatalf("with the link cut, list has %+v", b)
		}
		laptop.Says(1, "gpu-box: ", "answer", id, "allow")
		link.Mend()
		screen.UntilMatches(`permission .* gpu-box .*claude`)
		far.Absent(rig.API + "/runs")
		screen.Read()
		screen.Press("a")
		server := far.PIDOf("sleep 600")
		laptop.Says(0, "idle", "wait", id, "--for", "idle")
		far.UntilHolds(heard, oneAlert)
		if runs := far.Run("cat", rig.API+"/runs"); runs != "ran" {
			far.Fatalf("the command's record is %q, want it to have run once", runs)
		}

		far.Model.Script("And the docs", model.Bash("touch docs"))
		laptop.Says(0, "claude on gpu-box in api", "send", "--host", "gpu-box", "api", "And the docs")
		laptop.Says(0, "waiting", "wait", id, "--for", "waiting")
		laptop.Says(0, "allowed", "answer", id, "allow")
		far.UntilExists(rig.API + "/docs")
		claude.Expect(rig.Is("idle/done"))
		laptop.Says(0, "sh detach.sh", "show", id, "--commands")
		var there, here struct{ Total rig.Usage }
		far.Must(json.Unmarshal([]byte(far.Output("usage", "--json")), &there))
		far.Must(json.Unmarshal([]byte(laptop.Output("usage", "--json")), &here))
		if here.Total.Total == 0 || here.Total.Total != there.Total.Total {
			far.Fatalf("the laptop counts %+v, and the host %+v", here, there)
		}

		// The first jump opens a login in a new window, and the second finds that one.
		desk := laptop.Tmux("desk").Open(rig.LaptopHome)
		desk.Type("env", "-u", "TMUX", "tmux", "-L", tmux.Name, "attach")
		for range 2 {
			tmux.Run("select-window", "-t", screen.ID)
			desk.UntilShows("Sessions")
			screen.Press("Enter")
			desk.UntilShows("❯ And the docs")
		}
		if windows := tmux.Run("display-message", "-p", "#{session_windows}"); windows != "2" {
			far.Fatalf("the laptop has %s windows, want the board and one login", windows)
		}

		thinking := model.NewGate()
		far.Model.Script("Think", model.Say("Never said.").SilentUntil(thinking))
		laptop.Output("send", id, "Think")
		far.UntilHeld(thinking)
		screen.UntilMatches(`gpu-box .*claude .*you: Think`)
		far.Kill(claude.PID)
		screen.UntilMatches(`crashed .* gpu-box .*claude`)
		far.UntilPrints("gpu-box/api crashed in the middle of a turn", "cat", heard)
		pid := strconv.Itoa(server)
		screen.UntilShows("1 leftover")
		laptop.Says(0, "sleep 600", "leftovers")
		laptop.Says(0, "no certain leftovers", "kill", "--all", "--yes")
		laptop.Says(3, "not a leftover", "kill", pid, "--yes")
		laptop.Says(0, "keeping gpu-box/"+pid, "keep", "gpu-box/"+pid)
		laptop.Says(3, "you keep", "kill", "gpu-box/"+pid, "--yes")
		far.StillRuns(server)
		far.Output("keep", "--undo", pid)
		laptop.Says(0, "ended 1 process", "kill", "--all", "--host", "gpu-box", "--yes")
		far.UntilGone(server)

		far.Kill(far.PIDOf("flocktop"))
		far.UntilNoneRuns("stream")
	})
}
