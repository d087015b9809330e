package stream

import (
	"encoding/binary"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
)

func TestWhichProcessesHoldAConnection(t *testing.T) {
	ssh := Host{Name: "gpu", SSH: "me@gpu.example.com"}
	docker := Host{Name: "dev", Command: []string{"docker"}, Terminal: strings.Fields("docker exec -it dev flocktop")}
	for line, want := range map[string]string{
		"ssh gpu": "gpu", "/usr/bin/ssh -At -p 22 -oUser=x you@GPU.example.com tmux a": "gpu", "ssh -Ap 22 -- ssh://me@gpu.example.com:22": "gpu",
		"ssh -J gpu other": "", "ssh other ssh gpu": "", "ssh gpu2": "", "ssh": "", "scp gpu x": "", "": "",
		"/bin/docker exec -it dev flocktop jump": "dev", "docker exec -it prod flocktop": "",
	} {
		for _, h := range []Host{ssh, docker, {Name: "plain", Command: []string{"ssh"}}} {
			if got := h.heldBy(strings.Fields(line)); got != (h.Name == want) {
				t.Errorf("%q holds %s: %t", line, h.Name, got)
			}
		}
	}
}

func TestSSHsFailuresAreExplained(t *testing.T) {
	h := Host{Name: "gpu", SSH: "me@gpu"}
	for remarks, want := range map[string]string{
		"Authorised use only\nme@gpu: Permission denied (publickey,password).\r\n":                             "me@gpu: Permission denied (publickey,password). `ssh me@gpu` must work without a question",
		"Host key verification failed.\r\n":                                                                    "Host key verification failed. `ssh me@gpu` must work without a question",
		"ssh: connect to host jump port 22: Connection refused\r\nConnection closed by UNKNOWN port 65535\r\n": "ssh: connect to host jump port 22: Connection refused",
		"'sh' is not recognized as an internal or external command,\r\noperable program or batch file.\r\n":    `it runs Windows: set program = "flocktop" in [hosts.gpu]`,
	} {
		if got := h.explain(255, remarks, false); got == nil || got.Error() != want {
			t.Errorf("%q: got %v, want %s", remarks, got, want)
		}
	}
}

func TestTheDistributionsThatRun(t *testing.T) {
	wide := func(s string) string {
		data, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune(s)))
		return string(data)
	}
	const listing = "Ubuntu-24.04\r\ndocker-desktop\r\ndocker-desktop-data\r\nkali-linux\r\n\r\n"
	both := []string{"wsl-Ubuntu-24.04 Ubuntu-24.04", "wsl-kali-linux kali-linux"}
	for printed, want := range map[string][]string{
		listing: both, wide(listing): both, wide("\ufeff" + listing): both, wide(listing) + "\x00": both,
		"": nil, wide("There are no running distributions.\r\n"): nil, wide("没有正在运行的分发。\r\n"): nil,
	} {
		var got []string
		for _, h := range distributions([]byte(printed)) {
			got = append(got, h.Name+" "+h.Command[2])
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %q", printed, got)
		}
	}
}
