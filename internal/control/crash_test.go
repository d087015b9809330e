package control

import (
	"testing"

	"github.com/flocktop/flocktop/internal/agent/agenttest"
	"github.com/flocktop/flocktop/internal/monitor"
)

func TestASessionThatWasStoppedHasNotCrashed(t *testing.T) {
	r := agenttest.Load(t, "../agent/copilot/testdata/killed")
	local := &Local{
		Open:     func() (*monitor.Monitor, error) { return monitor.New(r.Options()), nil },
		StateDir: r.Path("state"), Now: r.Options().Now,
	}
	killed, exited := "copilot:"+r.Truth.SessionID, r.Session("3d844ce5").ID
	crashed := func(id string) bool { return local.Crashed(t.Context(), id) != nil }
	agenttest.Equal(t, "the killed one", crashed(killed), true)
	agenttest.Equal(t, "the one that exited", crashed(exited), false)

	agenttest.Equal(t, "marking the stop", r.Options().Marks.Stop(killed, r.Now), nil)
	agenttest.Equal(t, "just after a stop", crashed(killed), false)
}
