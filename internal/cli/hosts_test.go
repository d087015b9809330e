package cli_test

import (
	"flag"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/flocktop/flocktop/internal/cli"
	"github.com/flocktop/flocktop/internal/proc"
	"github.com/flocktop/flocktop/internal/wire"
)

// TestMain is also a host's command, which joins its stdin and stdout to a made-up computer's.
func TestMain(m *testing.M) {
	if flag.Parse(); flag.Arg(0) != "relay" {
		m.Run()
		return
	}
	if conn, err := net.Dial("tcp", flag.Arg(1)); err == nil {
		go io.Copy(conn, os.Stdin) //nolint:errcheck // the other direction ends it
		_, _ = io.Copy(os.Stdout, conn)
	}
}

// asHost has a computer take one link at a time, and returns its table in another's settings.
func (c *computer) asHost(name string) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	c.must(err)
	done, clock := make(chan struct{}), c.now
	c.Cleanup(func() {
		listener.Close()
		<-done
	})
	go func() {
		defer close(done)
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			clock = clock.Add(250 * time.Millisecond)
			now := clock
			cli.Run(&cli.Env{
				Context: c.Context(), Stdin: conn, Stdout: conn, Stderr: io.Discard, Getenv: func(string) string { return "" }, Now: func() time.Time { return now },
				UserHome: func() (string, error) { return c.home, nil }, Hostname: func() (string, error) { return "test", nil },
				System: func() (proc.System, error) { return c.system, nil },
			}, []string{"stream"})
			conn.Close()
		}
	}()
	return fmt.Sprintf("[hosts.%s]\ncommand = ['%s', 'relay', '%s']\n", name, os.Args[0], listener.Addr())
}

// twins returns a computer that has a host just like it, down to its name and pids, and a third host that is down.
func twins(t *testing.T) *computer {
	t.Helper()
	near, far := messyComputer(t), messyComputer(t)
	far.exit(far.claude(500, "old", idD, ""))
	far.claude(600, "web", idB, "make")
	settings := far.asHost("gpu") + "[hosts.down]\ncommand = ['no-such-program']\n[hosts.test]\ncommand = ['no-such-program']\n[hosts.spare]\noff = true\ncommand = ['no-such-program']\n"
	near.write(settingsFile, settings)
	far.write(settingsFile, settings) // it must not follow them
	return near
}

func TestListJoinsTheHostsAndNamesThoseThatAreDown(t *testing.T) {
	c := twins(t)
	for flags, want := range map[string]string{
		"":                  "gpu/b test/a gpu/a !down",
		"--host gpu --all":  "gpu/b gpu/a gpu/d",
		"--host local":      "test/a",
		"--host test,spare": "test/a !spare",
	} {
		var got []string
		b := c.list(strings.Fields(flags)...)
		for _, s := range b.Sessions {
			if got = append(got, s.Host+"/"+s.ID[len(s.ID)-1:]); strings.HasPrefix(s.ID, "gpu/") != (s.Host == "gpu") {
				t.Errorf("%s is on %s", s.ID, s.Host)
			}
		}
		for _, p := range b.Problems {
			got = append(got, "!"+p.Host)
		}
		if !sameWords(got, want) {
			t.Errorf("list %s has %q, want %q", flags, got, want)
		}
	}
	table, remarks := c.run(0, "list")
	c.contains(table+remarks, "HOST", "gpu/0000000b", "flocktop: down: cannot run no-such-program")
	if ring := c.output("list", "--format", "ring"); strings.Contains(ring, idB) || !strings.Contains(ring, idA) {
		t.Errorf("a format with no host must have only this machine: %s", ring)
	}
	if _, remarks := c.run(0, "list", "--host", "down"); strings.Contains(remarks, "no agent sessions") {
		t.Errorf("of a host that is down it says %q", remarks)
	}
	report, _ := c.run(1, "doctor")
	c.contains(report, "2 live sessions; flocktop v", "this machine's own name", "down: cannot run")
	var usage struct {
		Total wire.Usage `json:"total"`
	}
	out, _ := c.run(0, "usage", "--json")
	if c.must(json.Unmarshal([]byte(out), &usage)); usage.Total.Total != 4*110 {
		t.Errorf("the two used %+v", usage.Total)
	}
}

func sameWords(got []string, want string) bool {
	return slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(strings.FieldsSeq(want)))
}

func TestASessionIsOnThisMachineUnlessAHostIsNamed(t *testing.T) {
	c := twins(t)
	for name, want := range map[string]string{
		"api": "claude:" + idA, "100": "claude:" + idA, "local/api": "claude:" + idA, "test/100": "claude:" + idA,
		"gpu/api": "gpu/claude:" + idA, "--host gpu 100": "gpu/claude:" + idA, "--host local,gpu gpu/web": "gpu/claude:" + idB, "gpu/old": "gpu/claude:" + idD,
	} {
		var shown wire.Shown
		if c.must(json.Unmarshal([]byte(c.output(strings.Fields("show --json "+name)...)), &shown)); shown.ID != want || len(shown.Timeline) == 0 {
			t.Errorf("%s is %s with %d entries, want %s", name, shown.ID, len(shown.Timeline), want)
		}
	}
	for command, code := range map[string]int{
		"show web": 1, "show 600": 1, "show " + idB: 1, "show gpu/nothing": 1, "show down/api": 1, "show typo/api": 1,
		"show --host gpu local/api": 2, "show --host gpu,local api": 2, "show --host=-oProxyCommand=x api": 2, "run claude --host gpu": 2,
	} {
		c.run(code, strings.Fields(command)...)
	}
	_, remark := c.run(3, "retry", "gpu/old")
	c.contains(remark, "gpu: nothing was sent: it is not a headless run")
	c.output("name", "api", "gpu/web")
	_, remark = c.run(2, "stop", "gpu/web", "--yes")
	c.contains(remark, `say "local/gpu/web", or --host gpu "web"`)
	c.contains(c.output("show", "--json", "local/gpu/web"), `"id":"claude:`+idA)
}

func TestAPidIsOnThisMachineUnlessAHostIsNamed(t *testing.T) {
	c := twins(t)
	for args, want := range map[string]string{
		"200": "/200 /201", "test/200": "/200 /201", "--all": "/200 /201 /300", "gpu/201 200": "gpu/201 /200 /201", "--host gpu 300": "gpu/300",
		"--all --host gpu": "gpu/200 gpu/201 gpu/300", "--all --host gpu,local": "/200 /201 /300 gpu/200 gpu/201 gpu/300", "--child gpu/101": "gpu/101",
	} {
		var (
			report struct {
				Planned []wire.Process `json:"planned"`
			}
			got []string
		)
		c.must(json.Unmarshal([]byte(c.output(strings.Fields("kill --dry-run --json "+args)...)), &report))
		for _, p := range report.Planned {
			got = append(got, fmt.Sprint(p.Host, "/", p.PID))
		}
		if !sameWords(got, want) {
			t.Errorf("kill %s plans %q, want %q", args, got, want)
		}
	}
	for args, code := range map[string]int{
		"typo/200": 2, "/200": 2, "--host gpu,local 200": 2, "--host gpu test/200": 2, "down/200": 1, "200 down/200": 1, "--all --host down,local": 1, "gpu/100": 3, "gpu/200@5": 3,
	} {
		c.run(code, strings.Fields("kill --yes "+args)...)
	}
	c.expectRunning(1, 100, 101, 200, 201, 300, 400)
}

func TestResumePrintsNoCommandThatAHostHasSent(t *testing.T) {
	c := twins(t)
	for args, want := range map[string]string{"gpu/old": "", "--host gpu old": " --host gpu"} {
		want = "flocktop resume gpu/claude:" + idD + want
		if got := c.output(strings.Fields("resume --print " + args)...); got != want+"\n" {
			t.Errorf("resume --print %s gives %q, want %q", args, got, want)
		}
	}
	if got := c.output("resume", "--json", "gpu/old"); strings.Contains(got, "--resume") {
		t.Errorf("resume --json gives %s", got)
	}
}

// mute takes connections until the test ends, and says nothing on them.
func mute(t *testing.T) net.Addr {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	return listener.Addr()
}

func TestATimeoutCoversTheWaitForAHost(t *testing.T) {
	c := messyComputer(t)
	c.write(settingsFile, fmt.Sprintf("[hosts.hung]\ncommand = ['%s', 'relay', '%s']\n", os.Args[0], mute(t)))
	_, remark := c.run(4, "wait", "hung/api", "--for", "idle", "--timeout", "50ms")
	// The time may be up before the host is known by its name.
	unnamed := "timed out after 50ms: hosts: some may be missing: no answer"
	if !strings.Contains(remark, unnamed) {
		c.contains(remark, "timed out after 50ms: hung: no answer")
	}
	if strings.Contains(remark, "15s") {
		t.Errorf("it waited for as long as a host is usually given: %s", remark)
	}
}

func TestAHostThatWasNotFoundIsNotCalledEmpty(t *testing.T) {
	c := messyComputer(t)
	c.write(settingsFile, fmt.Sprintf("[fleet]\nnats = 'nats://%s'\ncredentials = '~/missing'\n", mute(t)))
	for _, command := range []string{"list", "leftovers"} {
		_, remarks := c.run(0, command, "--host", "gpu")
		if c.contains(remarks, "fleet.credentials", "gpu: it was not found"); strings.Count(remarks, "\n") != 2 {
			t.Errorf("%s says more than the two problems: %s", command, remarks)
		}
	}
}
