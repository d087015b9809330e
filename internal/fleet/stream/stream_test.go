//go:build unix

package stream

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/control"
	"github.com/flocktop/flocktop/internal/fleet"
)

// The hosts here are shell scripts. These start a few processes of their own, and look at no others.

const (
	hello  = `printf '\nflocktop stream\n'; `
	oneRow = hello + `echo '{"Update":{"Protocol":1,"Whole":true,"Sessions":[{"ID":"bot:a","State":"idle"}]}}'; `
	listen = `cat >/dev/null`
)

func scripted(script string) Host {
	return Host{Name: "gpu", Command: []string{"sh", "-c", script, "sh"}}
}

func connected(t *testing.T, transport *Transport) *fleet.Fleet {
	t.Helper()
	f := fleet.New(nil, "laptop", time.Now, transport)
	f.Offer(new(board.Board))
	t.Cleanup(f.Connect(t.Context()))
	return f
}

// until waits for the board to read so: the number of hosts, the rows, and then the start of the problems.
func until(t *testing.T, f *fleet.Fleet, want string) {
	t.Helper()
	var got string
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(2 * time.Millisecond) {
		b := f.Board()
		got = fmt.Sprint(len(b.Hosts), " ")
		for _, s := range b.Sessions {
			got += fmt.Sprintf("%s stale=%t ", s.ID, s.Stale)
		}
		for _, p := range b.Problems {
			got += p.Message
		}
		if got == want || !strings.HasSuffix(want, " ") && strings.HasPrefix(got, want) {
			return
		}
	}
	t.Fatalf("the board reads %q, want %q", got, want)
}

func TestWhatAHostSaysOrFailsToSay(t *testing.T) {
	const row = "1 gpu/bot:a stale=false "
	for _, c := range []struct{ what, script, want string }{
		{"a banner", `echo '{"Update":{"Protocol":7}}'; printf 'Welcome'; echo noise >&2; ` + oneRow + `echo job done; ` + listen, row},
		{"CRLF", `printf 'flocktop stream\r\n{"Update":{"Protocol":1,"Sessions":[{"ID":"bot:a"}]}}\r\n'; ` + listen, row},
		{"no flocktop", `no-such-flocktop`, "1 flocktop is not installed there ("},
		{"an old flocktop", `echo 'flocktop: unknown command "stream" for "flocktop"' >&2; echo See --help >&2; exit 2`, "1 its flocktop is too old to be a host"},
		{"a new protocol", hello + `echo '{"Update":{"Protocol":2,"Sessions":{}}}'; ` + listen, "1 its flocktop is too new for this one"},
		{"a mistake there", `echo 'flocktop: config.toml: line 3' >&2; exit 1`, "1 config.toml: line 3"},
		{"no word", `exit 5`, "1 its command ended with exit code 5"},
		{"another program", `yes`, "1 what answers there is not flocktop"},
		{"nonsense", hello + `echo '{nonsense}'; ` + listen, "1 what it sent cannot be read"},
		{"a line without end", hello + `printf '{'; cat /dev/zero`, "1 what it sent cannot be read: the message is too large"},
		{"a cut within a line", oneRow + `printf '{"Update":{"Pro'`, "1 gpu/bot:a stale=true the link was lost"},
	} {
		t.Run(c.what, func(t *testing.T) {
			t.Parallel()
			until(t, connected(t, New([]Host{scripted(c.script)}, nil, Want{})), c.want)
		})
	}
	until(t, connected(t, New([]Host{{Name: "gpu", Command: []string{"no-such-docker"}}}, nil, Want{})), "1 cannot run no-such-docker on this machine")
}

func TestASilentLinkIsGivenUpAndMadeAgain(t *testing.T) {
	t.Parallel()
	mended := filepath.Join(t.TempDir(), "mended")
	transport := New([]Host{scripted(oneRow + `while [ -e ` + mended + ` ]; do echo {}; sleep 0.05; done; exec sleep 600`)}, nil, Want{})
	transport.pace.silence, transport.pace.firstPause = time.Second, 200*time.Millisecond
	f := connected(t, transport)
	until(t, f, "1 gpu/bot:a stale=true no answer for 1s")
	if err := os.WriteFile(mended, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	until(t, f, "1 gpu/bot:a stale=false ")
}

func TestALongLineOnASlowLinkIsASignOfLife(t *testing.T) {
	signs := 0
	from := io.MultiReader(strings.NewReader(greeting+"\nnoise\n"), strings.NewReader("noise\n"), strings.NewReader(`{"ID"`), strings.NewReader(`:1`), strings.NewReader("}\n"))
	if err := newLink(usualPace()).read(from, func() { signs++ }, nil); !errors.Is(err, io.EOF) || signs != 4 {
		t.Errorf("%v, after %d signs; want the greeting, two parts and the line", err, signs)
	}
}

// failures is a Receiver that tells when each link failed.
type failures struct {
	fleet.Receiver
	at chan time.Time
}

func (failures) Expect(string)         {}
func (failures) Settled()              {}
func (f failures) Stale(string, error) { f.at <- time.Now() }

func TestEachPauseIsLonger(t *testing.T) {
	t.Parallel()
	transport, seen := New([]Host{{Name: "gpu", Command: []string{"no-such-docker"}}}, nil, Want{}), failures{at: make(chan time.Time, 100)}
	transport.pace.firstPause = 10 * time.Millisecond
	go transport.Run(t.Context(), seen)
	for last, least := <-seen.at, 10*time.Millisecond; least < 100*time.Millisecond; least *= 2 {
		next := <-seen.at
		if next.Sub(last) < least {
			t.Errorf("it tried again after %v, want at least %v", next.Sub(last), least)
		}
		last = next
	}
}

func TestAHostThatWasFoundLeavesWithoutAWordAndIsNotWoken(t *testing.T) {
	t.Parallel()
	var running atomic.Bool
	running.Store(true)
	starts := filepath.Join(t.TempDir(), "starts")
	bare, distribution := scripted("exit 127"), scripted("echo >>"+starts+"; "+oneRow+"read _; read _")
	bare.Name = "bare"
	transport := New(nil, func(context.Context) ([]Host, error) {
		if running.Load() {
			return []Host{bare, distribution}, nil
		}
		return nil, nil
	}, Want{})
	transport.pace.firstPause, transport.pace.beat = time.Millisecond, time.Hour
	f := connected(t, transport)
	until(t, f, "1 gpu/bot:a stale=false ")
	running.Store(false)
	f.ShowEnded(time.Hour) // at which the script ends
	until(t, f, "0 ")
	if got, _ := os.ReadFile(starts); len(got) != 1 {
		t.Errorf("it was started %d times", len(got))
	}
}

const holderVariable = "STREAM_TEST_FIFO"

// The command ignores its input and every signal that it can, and has a child. Both hold a FIFO open for as long as they live.
func TestNothingOutlivesAFlocktopThatIsKilled(t *testing.T) {
	if fifo := os.Getenv(holderVariable); fifo != "" {
		if _, err := start([]string{"sh", "-c", `trap '' HUP TERM PIPE; exec >"$0"; sleep 100 & echo up; exec sleep 100`, fifo}); err == nil {
			time.Sleep(time.Minute)
		}
		return
	}
	t.Parallel()
	fifo := filepath.Join(t.TempDir(), "fifo")
	holder := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	holder.Env = append(os.Environ(), holderVariable+"="+fifo)
	if err := errors.Join(exec.Command("mkfifo", fifo).Run(), holder.Start()); err != nil {
		t.Fatal(err)
	}
	held, err := os.Open(fifo)
	if err != nil {
		t.Fatal(err)
	}
	defer held.Close()
	_, _ = io.ReadFull(held, make([]byte, len("up\n")))
	_ = holder.Process.Kill()
	_ = holder.Wait()
	ended := make(chan struct{})
	go func() {
		_, _ = io.Copy(io.Discard, held)
		close(ended)
	}()
	select {
	case <-ended:
	case <-time.After(time.Minute):
		t.Error("a process still runs")
	}
}

// stopper is a control whose Stop lasts until it is let go, and tells how it ended.
type stopper struct {
	control.Control
	began, release chan struct{}
	ended          chan error
}

func (s *stopper) Stop(ctx context.Context, _ board.Session) error {
	s.began <- struct{}{}
	select {
	case <-s.release:
	case <-ctx.Done():
	}
	s.ended <- ctx.Err()
	return nil
}

type linked struct {
	*link
	*stopper
	ahead  atomic.Int64 // of the host's clock
	cut    func()
	served chan error
}

// linkToServer returns once the server has reported.
func linkToServer(t *testing.T) *linked {
	t.Helper()
	near, far := net.Pipe()
	p := usualPace()
	p.beat = time.Minute
	l := &linked{link: newLink(p), stopper: &stopper{began: make(chan struct{}, 1), release: make(chan struct{}), ended: make(chan error, 1)}, served: make(chan error, 1)}
	l.cut = func() { near.Close() }
	t.Cleanup(l.cut)
	b := &board.Board{Sessions: []board.Session{{ID: "bot:a"}}}
	server := &Server{
		Host: &fleet.Host{Control: l.stopper, Find: func(_ context.Context, name string) (*board.Session, error) { return b.Find(name) }},
		Now:  func() time.Time { return time.Now().Add(time.Duration(l.ahead.Load())) }, Want: func(Want) {}, pace: p,
		Watch: func(ctx context.Context, publish func(*board.Board)) error {
			publish(b)
			<-ctx.Done()
			return nil
		},
	}
	go func() { l.served <- server.Serve(t.Context(), far, far) }()
	reported := make(chan fleet.Update, 10)
	l.post(order{Want: new(Want)})
	go l.write(near)
	go func() {
		_ = l.read(near, func() {}, func(u fleet.Update) { reported <- u })
		close(l.down)
	}()
	if u := <-reported; !u.Whole || len(u.Sessions) != 1 {
		t.Fatalf("the first update is %+v", u)
	}
	return l
}

var stop = fleet.Request{Protocol: fleet.Protocol, Op: fleet.OpStop, Session: "bot:a"}

func TestAnActionIsFinishedThoughTheLinkIsCutAndIsNotCalledRefused(t *testing.T) {
	l := linkToServer(t)
	go func() {
		<-l.began
		l.cut()
	}()
	_, err := l.call(t.Context(), stop)
	if _, refused := errors.AsType[*control.RefusedError](err); refused || !strings.Contains(fmt.Sprint(err), "not known whether") {
		t.Errorf("got %v", err)
	}
	close(l.release)
	<-l.served
	if len(l.ended) == 0 || <-l.ended != nil {
		t.Error("the host left its action halfway")
	}
}

func TestTheUsersOwnCancelReachesTheHost(t *testing.T) {
	l := linkToServer(t)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		<-l.began
		cancel()
	}()
	if _, err := l.call(ctx, stop); !errors.Is(err, context.Canceled) || !errors.Is(<-l.ended, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestAnActionThatWasLongOnItsWayIsRefused(t *testing.T) {
	l := linkToServer(t)
	l.ahead.Store(int64(10 * time.Minute))
	close(l.release)
	reply, err := l.call(t.Context(), stop)
	if _, refused := errors.AsType[*control.RefusedError](reply.Failure); err != nil || !refused || len(l.began) > 0 {
		t.Errorf("got %+v, %v", reply, err)
	}
}

func TestAHostLeavesWhenNobodyListens(t *testing.T) {
	silent, _ := io.Pipe()
	for want, in := range map[string]io.Reader{"need -i": strings.NewReader(""), "fallen silent": silent} {
		server := &Server{pace: usualPace()}
		if in == silent {
			server.pace.orphan = time.Millisecond
		}
		if err := server.Serve(t.Context(), in, io.Discard); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestArgumentsReachTheFarFlocktopAsTheyAre(t *testing.T) {
	home := t.TempDir()
	if err := errors.Join(os.Mkdir(home+"/bin", 0o700), os.WriteFile(home+"/bin/flocktop", []byte("#!/bin/sh\nprintf '%s\\n' \"$@\"\n"), 0o700)); err != nil {
		t.Fatal(err)
	}
	args := []string{"jump", "--", `local/a'b" $(c); *`}
	argv := (&Host{SSH: "gpu"}).argv(true, args...)
	login := exec.Command("/bin/sh", "-c", argv[len(argv)-1]) // as sshd runs it
	login.Env = []string{"HOME=" + home, "PATH=/usr/bin:/bin"}
	if out, err := login.CombinedOutput(); err != nil || !slices.Equal(strings.Split(strings.TrimSpace(string(out)), "\n"), args) {
		t.Errorf("got %q, %v", out, err)
	}
}

// A shared ssh connection is outside the command's group, and would hold the exit up.
func TestEndingACommandClosesItsInputAtOnce(t *testing.T) {
	c, err := start([]string{"cat"})
	if err != nil {
		t.Fatal(err)
	}
	defer c.wait()
	c.end()
	if _, err := c.stdin.Write([]byte("\n")); !errors.Is(err, os.ErrClosed) {
		t.Errorf("a write gives %v", err)
	}
}
