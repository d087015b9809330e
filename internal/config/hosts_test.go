package config

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestHosts(t *testing.T) {
	home := t.TempDir()
	for content, want := range map[string]string{
		"[hosts.a]":                               "line 1: hosts.a: needs ssh",
		"[hosts.a]\nssh = 'x'\ncommand = ['y']":   "and not both",
		"[hosts.a]\nssh = '-oProxyCommand=x'":     "line 2: hosts.a.ssh:",
		"[hosts.a]\nssh = 'me@x -p 22'":           "options go in ~/.ssh/config",
		"[hosts.a]\ncommand = 'docker exec'":      "must be a list",
		"[hosts.a]\ncommand = ['']":               "must name a program",
		"[hosts.a]\nssh = 'x'\nterminal = ['y']":  "goes with command",
		"[hosts.a]\ncommand = ['y']\nprogram='z'": "goes with ssh",
		"[hosts.'a/b']\nssh = 'x'":                "a host's name is",
		"[hosts.local]\nssh = 'x'":                "stands for this machine",
	} {
		if _, err := load(t, home, content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
	first, err := load(t, home, "[hosts.'a.b']\nssh = 'me@x'\nprogram = '~/f'\n[hosts.c]\ncommand = ['d', \"'\"]\nterminal = ['e']\n[hosts.wsl-Ubuntu]\noff = true\n")
	again, againErr := load(t, home, first.TOML(choices))
	if diff := cmp.Diff(first.Hosts, again.Hosts); err != nil || againErr != nil || diff != "" || len(again.Hosts) != 3 {
		t.Errorf("printed and read again: %v, %v\n%s", err, againErr, diff)
	}
}
