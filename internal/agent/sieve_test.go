package agent_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/agent/process"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/proc/proctest"
)

func TestTheSieveLosesNoProcess(t *testing.T) {
	var agents []agent.Agent
	system := &proctest.System{}
	know := func(identity agent.Identity, name string, args ...string) {
		agents = append(agents, &process.Agent{Identity: identity})
		system.Add(&proctest.Process{Stat: proc.Stat{ID: proc.ID{PID: len(agents)}, Name: name}, Args: args})
	}
	know(agent.Identity{Names: []string{"q"}}, "q", "q")
	know(agent.Identity{Names: []string{"tool"}}, ".Tool-wrapped", "/nix/.Tool-wrapped")
	know(agent.Identity{Paths: []string{"middle"}}, "node", "node", "/opt/the-middle/cli.js")
	know(agent.Identity{Paths: []string{"/opt/*-build/"}}, "node", "node", `C:\opt\1-build\cli.js`)
	for i := range 70 { // more than a set has bits
		name := fmt.Sprintf("own-%02d", i)
		know(agent.Identity{Names: []string{name}}, name, name)
	}
	table := proc.NewTable(system, nil)
	if err := table.Scan(time.Now(), true); err != nil {
		t.Fatal(err)
	}
	for i, members := range agent.NewSieve(agents).Members(table.All()) {
		if len(members) != 1 || members[0].PID != i+1 {
			t.Errorf("the agent of %q has %d processes", system.Processes[i+1].Args, len(members))
		}
	}
}
