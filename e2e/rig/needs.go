package rig

import (
	_ "embed" // for the agents' versions
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// agentsVariable names the folder that scripts/install-agents fills, if that is not the usual one.
const agentsVariable = "FLOCKTOP_E2E_AGENTS"

//go:embed agents.json
var wantedAgents string

// installedAgents finds the folder of agents, and reports whether it has the versions that the stories expect.
func installedAgents() (dir string, ok bool) {
	dir = os.Getenv(agentsVariable)
	if dir == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return "", false
		}
		dir = filepath.Join(cache, "flocktop-test-agents")
	}
	installed, err := os.ReadFile(filepath.Join(dir, "installed.json"))
	return dir, err == nil && string(installed) == wantedAgents
}

func agentsBin(dir string) string { return filepath.Join(dir, "node_modules", ".bin") }

// Need skips the story unless a program is installed. The package is its name in Debian.
func (w *World) Need(program, debianPackage string) {
	w.Helper()
	if _, err := exec.LookPath(program); err != nil {
		w.Skipf("%s is missing. Install it, for example with: apt-get install %s", program, debianPackage)
	}
}

// Need is World.Need for what a story prepares outside the sandbox.
func Need(t *testing.T, program, howToInstall string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		skipUnlessCI(t, program+" is missing. Install it, for example with: "+howToInstall)
	}
}

func (w *World) needAgents() {
	w.Helper()
	w.Need("node", "nodejs npm")
	if _, ok := installedAgents(); !ok {
		w.Skip("The agents are missing or out of date. Install them with: scripts/install-agents")
	}
}
