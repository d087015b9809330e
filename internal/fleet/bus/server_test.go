package bus

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nkeys"

	"github.com/flocktop/flocktop/internal/fleet/bus/bustest"
)

func documentedWorld(t *testing.T) *world {
	w := worldOf(t, func(dir string) (*bustest.Server, error) {
		return bustest.StartAsDocumented(dir, manual)
	})
	w.ca = w.server.Authority()
	return w
}

// as logs in with one of the documented users.
func (w *world) as(user string) func(*Member) {
	return func(m *Member) {
		at(fmt.Sprintf("tls://%s:%[1]s-password@%s", user, w.server.Address))(m)
		m.settings.Subscribe = user == "laptop"
		m.settings.Publish = !m.settings.Subscribe
	}
}

func TestUnderTheDocumentedServerAHostSpeaksOnlyForItself(t *testing.T) {
	w := documentedWorld(t)
	gpu := w.host(w.member("gpu-box", w.as("gpu-box"), func(m *Member) { m.pace.patience = 2 * time.Second }), waiting("1"))
	w.until("no board has made the bucket yet", gpu.report)
	laptop := w.member("laptop", w.as("laptop"))
	v := w.viewer(laptop)
	v.shows("gpu-box/1 waiting")

	misnamed := w.host(w.member("gpu-box", w.as("builder")), idle("forged"))
	w.until("for another fleet.name", misnamed.report)
	misnamed.stop()

	s, builder, insider := laptop.subjects, w.link(w.member("builder", w.as("builder"))), w.link(laptop)
	listen := func(l *link, subject string) *nats.Subscription {
		heard, err := l.SubscribeSync(subject)
		w.must(errors.Join(err, l.Flush()))
		return heard
	}
	overheard := listen(builder, ">")
	w.must(v.Answer(t.Context(), v.session("gpu-box/1"), "allow"))
	gpu.has(waiting("1"), idle("2"))
	v.shows("gpu-box/1 waiting, gpu-box/2 idle")
	w.must(builder.Flush())
	if message, err := overheard.NextMsg(0); err == nil {
		t.Errorf("one host heard %s", message.Subject)
	}

	arrived := listen(insider, ">")
	for _, subject := range []string{
		s.head("gpu-box"), s.row("gpu-box", "1"), s.reply("gpu-box", "1"), s.ask("gpu-box", gpu.run, "1"), s.inbox("laptop") + ".1",
		"$JS.API.STREAM.PURGE.KV_flocktop", s.reply("builder", "its-own"),
	} {
		w.must(builder.Publish(subject, []byte("from builder")))
	}
	for {
		message, err := arrived.NextMsg(deadline)
		if w.must(err); string(message.Data) == "from builder" {
			if message.Subject != s.reply("builder", "its-own") {
				t.Errorf("one host reached %s", message.Subject)
			}
			break
		}
	}

	// Its own keys are no way to the others' either: not by where the receipt is sent, nor by a roll-up.
	w.must(builder.PublishRequest(s.row("builder", "1"), s.head("gpu-box"), nil))
	_, err := builder.put(&nats.Msg{Subject: s.row("builder", "1"), Header: nats.Header{nats.MsgRollup: {nats.MsgRollupAll}}})
	wantError(t, err, "rollup not permitted")
	w.listed(laptop).showsAtOnce("gpu-box/1 waiting, gpu-box/2 idle")
	if got := gpu.requests(); got != "[answer 1 p1 allow]" {
		t.Errorf("the host carried out %s", got)
	}
}

func TestDoctorSaysWhatIsWrong(t *testing.T) {
	w := documentedWorld(t)
	start := func(configuration string) func(*Member) {
		server, err := bustest.Start(t.TempDir(), configuration)
		w.must(err)
		t.Cleanup(server.Kill)
		return func(m *Member) {
			at("nats://" + server.Address)(m)
			m.settings.CA = ""
		}
	}
	user, err := nkeys.CreateUser()
	w.must(err)
	public, _ := user.PublicKey()
	seed, _ := user.Seed()
	seedFile := filepath.Join(t.TempDir(), "seed")
	w.must(os.WriteFile(seedFile, seed, 0o600))
	keyed, open := start(`jetstream {}, authorization { users: [{nkey: `+public+`}] }`), start("jetstream {}")
	_, err = w.link(w.member("admin", open)).streams.CreateKeyValue(&nats.KeyValueConfig{Bucket: "flocktop", TTL: time.Minute})
	w.must(err)
	credentials := func(path string) func(*Member) { return func(m *Member) { m.settings.Credentials = path } }

	private := strings.Replace(w.ca, ".pem", "-key.pem", 1)
	mutual := start(fmt.Sprintf(`jetstream {}, tls { cert_file: %q, key_file: %q, ca_file: %[1]q, verify: true }
		websocket { listen: "127.0.0.1:8443", tls { cert_file: %[1]q, key_file: %[2]q } }`, w.ca, private))
	trusting := func(m *Member) { m.settings.CA = w.ca }

	type changes = []func(*Member)
	for _, c := range []struct {
		name    string
		changes changes
		want    string
	}{
		{"laptop", changes{w.as("laptop")}, "encrypted [] []"},
		{"gpu-box", changes{w.as("gpu-box")}, "encrypted [] []"},
		{"gpu", changes{w.as("gpu-box")}, "for another fleet.name"},
		{"gpu-box", changes{w.as("gpu-box"), func(m *Member) { m.settings.Subscribe = true }}, "set fleet.subscribe = false"},
		{"a", changes{start(`jetstream {}, authorization { users: [{user: a, password: b, permissions: {publish: {deny: "flocktop.reply.>"}}}] }, no_auth_user: a`)},
			`denies this user: Publish to "flocktop.reply.a.`},
		{"a", changes{w.as("nobody")}, "refuses the credentials"},
		{"a", changes{w.as("laptop"), func(m *Member) { m.settings.CA = "" }}, "certificate"},
		{"a", changes{mutual, trusting, func(m *Member) { m.settings.Cert, m.settings.Key = w.ca, private }}, "encrypted []"},
		{"a", changes{at("wss://127.0.0.1:8443")}, "encrypted []"},
		{"a", changes{start("")}, "start it with -js"},
		{"a", changes{open}, "keeps a key for 1m0s"},
		{"a", changes{open}, "roll-ups"},
		{"a", changes{open}, "asks for no credentials"},
		{"a", changes{keyed, credentials(seedFile)}, " [] []"},
		{"a", changes{keyed, credentials(w.ca)}, "neither a user's JWT nor an NKey seed"},
		{"a", changes{keyed, credentials(seedFile + "s")}, "no such file"},
	} {
		f := w.member(c.name, c.changes...).Examine(t.Context())
		if got := fmt.Sprint(f.Server, " ", f.Problems, f.Notes); !strings.Contains(got, c.want) || strings.Contains(got, "password") {
			t.Errorf("got  %s\nwant %s, and no password", got, c.want)
		}
	}
}

func TestAServerThatHangsHoldsNobody(t *testing.T) {
	w := newWorld(t)
	w.pace.patience = time.Hour
	cable := w.cable()
	a, v := w.host(w.member("a", through(cable)), idle("1")), w.viewer(w.member("laptop", through(cable)))
	v.shows("a/1 idle")
	t.Cleanup(cable.Hang())

	late := w.viewer(w.member("late", through(cable), func(m *Member) { m.pace.slow = 0 }))
	w.until(cable.Addr().String()+": it is slow to answer", late.problems)
	hasty := w.listed(w.member("hasty", at("nats://me:password@"+cable.Addr().String()), func(m *Member) { m.pace.patience = 50 * time.Millisecond }))
	w.until("nats://"+cable.Addr().String()+": it does not answer", hasty.problems)
	a.has(waiting("1"))
	a.stop()
	// The test's end waits for every board to let go, which none would for an hour if it were patient.
}
