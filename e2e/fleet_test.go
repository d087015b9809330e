package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/flocktop/flocktop/e2e/model"
	"github.com/flocktop/flocktop/e2e/rig"
	"github.com/flocktop/flocktop/internal/fleet/bus/bustest"
	"github.com/flocktop/flocktop/internal/sandbox"
)

func TestALaptopAnswersAHostOfItsFleet(t *testing.T) {
	bringManual := func(dir string) {
		if _, err := bustest.Program(); err != nil {
			rig.Need(t, "nats-server", "apt-get install nats-server")
		}
		manual, err := os.ReadFile("../docs/fleet.md")
		if err == nil {
			err = os.WriteFile(dir+"/fleet.md", manual, 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	rig.StoryWith(t, bringManual, func(far *rig.World, dir string) {
		server, err := bustest.StartAsDocumented(far.TempDir(), dir+"/fleet.md")
		far.Must(err)
		link, err := bustest.NewCable(server.Address)
		far.Must(err)
		join := func(home, name, address, more string) {
			far.WriteFile(home+"/.config/flocktop/config.toml",
				fmt.Sprintf("[fleet]\nnats = 'tls://%s:%[1]s-password@%s'\nname = %[1]q\nca = %[3]q\n%s", name, address, server.Authority(), more))
		}
		const heard = rig.LaptopHome + "/heard"
		laptop := far.Laptop()
		join(rig.LaptopHome, "laptop", server.Address, "[notify]\nreminder_seconds = []\ncommand = ['sh', '-c', 'echo \"$FLOCKTOP_TITLE\" >>"+heard+"']\n")
		join(sandbox.Home, "gpu-box", link.Addr().String(), "subscribe = false\n")
		screen := laptop.Tmux("laptop").Open(rig.LaptopHome)
		screen.Type("flocktop")

		claude := far.StartClaude(rig.Launch{})
		id, watch := "gpu-box/"+claude.ID(), far.Tmux("watch").Open(sandbox.Home)
		watch.Type("flocktop", "watch")
		far.WriteFile(rig.API+"/deploy.sh", "echo ran >>runs")
		claude.Prompt("Deploy it", model.Bash("sh deploy.sh"))
		const waits, stale, oneAlert = `permission .* gpu-box .*claude`, `stale .* gpu-box .*claude`, "gpu-box/api needs permission\n"
		screen.UntilMatches(waits)
		far.UntilHolds(heard, oneAlert)

		// Until the host opts in, the laptop knows that it waits, and no more.
		if shown := laptop.Output("list", "--json") + laptop.Output("show", id); strings.Contains(strings.ToLower(shown), "deploy") {
			far.Fatalf("the laptop has the host's text:\n%s", shown)
		}
		laptop.Says(3, "shares no prompts", "answer", id, "allow")
		laptop.Says(3, "accepts no actions", "stop", id, "--yes")
		laptop.Says(1, "shares no text", "show", id, "--commands")
		far.Says(0, "with no text and no actions", "doctor")

		watch.Press("C-c")
		screen.UntilMatches(stale)
		join(sandbox.Home, "gpu-box", link.Addr().String(), "subscribe = false\nshare_text = true\naccept_actions = true\n")
		watch.Type("flocktop", "watch")
		screen.UntilShows("sh deploy.sh")
		prompt := laptop.Show(id).Prompt

		// An answer that cannot be delivered is not kept for later.
		link.Cut()
		watch.UntilShows("not publishing")
		laptop.Says(3, "nothing was sent", "answer", id, "allow")
		link.Mend()
		watch.UntilShows("publishing again")

		server.Kill()
		screen.UntilMatches(stale)
		if b := laptop.List(); len(b.Problems) != 1 || b.Problems[0].Source != "fleet" {
			far.Fatalf("with no server, list has %+v", b)
		}
		laptop.Says(1, "connection refused", "doctor")
		far.Must(server.LoseStore())
		far.Must(server.Resume())
		screen.UntilMatches(waits)
		far.Absent(rig.API + "/runs")

		screen.Read()
		screen.Press("a")
		laptop.Says(0, "idle", "wait", id, "--for", "idle")
		far.UntilHolds(heard, oneAlert)

		// The same command again is another prompt, and it comes while the server is away.
		server.Kill()
		claude.Prompt("Once more", model.Bash("sh deploy.sh"))
		claude.UntilShows(rig.ClaudeAsksPermission)
		far.Must(server.Resume())
		screen.UntilMatches(waits)
		far.UntilHolds(heard, oneAlert+oneAlert)
		laptop.Says(3, "no longer open", "answer", id, "allow", "--prompt", prompt.ID)
		laptop.Says(0, "denied", "answer", id, "deny")
		claude.Expect(rig.Is("idle/interrupted"))
		far.UntilHolds(rig.API+"/runs", "ran\n")
		laptop.Says(0, "sh deploy.sh", "show", id, "--commands")

		if printed := laptop.Output("config") + laptop.Output("doctor") + watch.Screen(); strings.Contains(printed, "-password") {
			far.Fatalf("a password is in:\n%s", printed)
		}
	})
}
