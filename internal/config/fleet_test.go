package config

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

func TestAFleetsCredentialsAreNeverPrinted(t *testing.T) {
	home := t.TempDir()
	c, err := load(t, home, "[fleet]\nnats = ' tls://me:hunter2@a:4222, tls://hunter2@b '\nca = '~/ca.pem'\n")
	if err != nil {
		t.Fatal(err)
	}
	asJSON, _ := json.Marshal(c)
	if printed := fmt.Sprintf("%s %s %+v", c.TOML(choices), asJSON, c); strings.Contains(printed, "hunter2") {
		t.Errorf("the password is in:\n%s", printed)
	}
	if got := c.Fleet.Servers(); got != "tls://a:4222,tls://b" || c.Fleet.CA != filepath.Join(home, "ca.pem") {
		t.Errorf("servers %q, authority %q", got, c.Fleet.CA)
	}
}

func TestAFleetsMistakesAreNamedAndNotQuoted(t *testing.T) {
	for setting, want := range map[string]string{
		`nats = "me:hunter2@host"`:               "fleet.nats: must be a URL",
		`nats = "https://me:hunter2@host"`:       "fleet.nats: must be a URL",
		`nats = "nats://hunter2/x@host"`:         "%2F",
		`nats = "nats://hunter2#x@host"`:         "%23",
		`nats = "nats://hunter2,x@host"`:         "%2C",
		`nats = "(hidden)"`:                      "put the real value",
		`credentials = "SUAhunter2"`:             "fleet.credentials: must be a file's full path",
		`name = "a.b"`:                           "fleet.name",
		`bucket = ""`:                            "fleet.bucket",
		`accept_actions = true`:                  "needs share_text",
		`cert = "~/cert.pem"`:                    "needs key",
		`key = "-----BEGIN PRIVATE KEY hunter2"`: "needs cert",
	} {
		_, err := load(t, t.TempDir(), "[fleet]\n"+setting)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %q", setting, err, want)
		}
	}
}

func TestAnyHostNameGivesANameInTheFleet(t *testing.T) {
	for hostname, want := range map[string]string{
		"gpu-box": "gpu-box", "Mac.local": "Mac", "my pc>*": "my-pc--", "": "localhost", "é" + strings.Repeat("a", 70): strings.Repeat("a", 63),
	} {
		if got := new(Fleet).NameOr(hostname); got != want || !IsFleetName(got) {
			t.Errorf("%q gives %q, want %q", hostname, got, want)
		}
	}
}
