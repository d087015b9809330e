package web

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"maps"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
)

// everyRoute is taken from the server's own table, so that a new route is tested too.
func (s *site) everyRoute() (routes []string) {
	fill := strings.NewReplacer("{session}", idler, "{pane}", "1")
	for pattern := range (&server{backend: s.recorder}).privateRoutes() {
		routes = append(routes, fill.Replace(pattern))
	}
	return routes
}

// signIn returns the cookie and the key.
func (s *site) signIn(headers header) (*http.Cookie, string) {
	s.Helper()
	maps.Copy(headers, s.bearing())
	got := s.bare("POST /api/login", "", headers)
	cookie, err := http.ParseSetCookie(got.header.Get("Set-Cookie"))
	var body map[string]string
	s.must(errors.Join(err, json.Unmarshal([]byte(got.body), &body)))
	return cookie, body["key"]
}

func TestEveryRouteNeedsTheToken(t *testing.T) {
	s := newSite(t)
	cookie, key := s.signIn(header{})
	sent, other := cookie.Name+"="+cookie.Value, credentialsFor(NewToken())
	for who, headers := range map[string]header{
		"nothing":                 {},
		"an empty token":          {"Authorization": "Bearer "},
		"part of the token":       {"Authorization": "Bearer " + s.Token[1:]},
		"another scheme":          {"Authorization": "Basic " + s.Token},
		"another port's server":   {"Cookie": sent},
		"the cookie as a token":   {"Cookie": sent, "Authorization": "Bearer " + cookie.Value, keyHeader: cookie.Value},
		"the key alone":           {keyHeader: key, "Authorization": "Bearer " + key},
		"the last server's token": {"Cookie": cookie.Name + "=" + other.cookie, keyHeader: other.key, "Authorization": "Bearer " + other.token},
	} {
		for _, route := range append(s.everyRoute(), "POST /api/login", "GET /api/unknown", "GET /api/board?token="+s.Token) {
			got := s.bare(route, "", headers)
			s.expect(who+", "+route, got, "401 signed_out")
			if strings.Contains(got.body, s.Token) {
				t.Errorf("%s, %s: the answer has the token", who, route)
			}
		}
	}
	if deeds := s.done(); deeds != "" {
		t.Errorf("strangers had this done: %s", deeds)
	}
	s.expect("the page's files", s.bare("GET /api.js", "", nil), "200", "subscribe")
	s.expect("its words", s.bare("GET /api/messages", "", nil), "200", `"language":"ko"`)
}

func TestTheTokenIsTradedForACookie(t *testing.T) {
	s := newSite(t)
	cookie, key := s.signIn(header{"Host": "localhost:9000"})
	if !cookie.HttpOnly || cookie.SameSite != http.SameSiteStrictMode || cookie.Secure || cookie.Name != "flocktop9000" || cookie.Domain != "" {
		t.Errorf("the cookie is %s", cookie.Raw)
	}
	if strings.Contains(cookie.Raw+key, s.Token) {
		t.Error("the browser would store the token")
	}
	browser := header{"Host": "localhost:9000", "Cookie": "flocktop9000=planted; flocktop9000=" + cookie.Value, keyHeader: key}
	s.expect("signed in", s.bare("GET /api/board", "", browser), "200")
	s.expect("signing in needs the token", s.bare("POST /api/login", "", browser), "401 signed_out")
	if got := s.bare("POST /api/logout", "", browser).header.Get("Set-Cookie"); !strings.HasPrefix(got, "flocktop9000=; Path=/api/; Max-Age=0") {
		t.Errorf("signing out set %q", got)
	}
	if cookie, _ := s.signIn(header{"Host": "localhost", "Origin": "https://localhost"}); !cookie.Secure {
		t.Errorf("behind a proxy with TLS, the cookie is %s", cookie.Raw)
	}
}

func TestHostAndOrigin(t *testing.T) {
	s := newSite(t, func(s *site) { s.Hosts, s.PublicURL = []string{"Laptop.test"}, "https://phone.test:8443" })
	const refused = "403 forbidden"
	for _, tc := range []struct{ host, origin, site, want string }{
		{"localhost:9000", "http://localhost:9000", "same-origin", "200"},
		{"[::1]:7717", "", "none", "200"},
		{"laptop.test", "https://laptop.test", "", "200"},
		{"phone.test:8443", "https://phone.test:8443", "", "200"},
		{"127.0.0.1:7717", "https://phone.test:8443", "", "200"}, // a proxy that rewrites the host
		{"rebound.test:7717", "http://rebound.test:7717", "same-origin", refused},
		{"localhost.rebound.test", "", "", refused},
		{"127.0.0.1.rebound.test", "", "", refused},
		{"a.laptop.test", "", "", refused},
		{"0.0.0.0:7717", "", "", refused},
		{"localhost:7717", "http://localhost:3000", "", refused},
		{"localhost:7717", "http://other.test", "", refused},
		{"localhost:7717", "null", "", refused},
		{"localhost:7717", "", "same-site", refused},
		{"localhost:7717", "", "cross-site", refused},
	} {
		headers := s.bearing()
		maps.Copy(headers, header{"Host": tc.host, "Origin": tc.origin, "Sec-Fetch-Site": tc.site})
		what := tc.host + " from " + tc.origin + " " + tc.site
		s.expect(what, s.bare("GET /api/board", "", headers), tc.want)
		s.expect(what, s.bare("POST "+ofSession(idler)+"/stop", "", headers), tc.want)
		if stopped := s.done() != ""; stopped != (tc.want == "200") {
			t.Errorf("%s: stopped is %t", what, stopped)
		}
	}
	s.expect("the page under another name", s.bare("GET /api.js", "", header{"Host": "rebound.test"}), refused, "--allow-host")
	s.expect("a link from an alert", s.bare("GET /api.js", "", header{"Sec-Fetch-Site": "cross-site"}), "200")
}

func TestEveryAnswerCarriesThePolicy(t *testing.T) {
	s := newSite(t)
	for _, got := range []reply{s.bare("GET /api.js?token=x", "", nil), s.bare("GET /api/board", "", nil), s.ask("GET /api/board", ""), s.ask("GET /none", "")} {
		for name, want := range (header{
			"Content-Security-Policy": "default-src 'none'; script-src 'self'; ", "X-Content-Type-Options": "nosniff",
			"Referrer-Policy": "no-referrer", "Cache-Control": "no-store",
		}) {
			if !strings.HasPrefix(got.header.Get(name), want) {
				t.Errorf("%s: %s is %q", got.outcome(), name, got.header.Get(name))
			}
		}
		if policy := got.header.Get("Content-Security-Policy"); strings.Contains(policy, "unsafe") || !strings.Contains(policy, "frame-ancestors 'none'") {
			t.Errorf("the policy is %s", policy)
		}
	}
}

func TestOnlyThePageIsServed(t *testing.T) {
	s := newSite(t)
	script := s.bare("GET /api.js", "", nil)
	if kind := script.header.Get("Content-Type"); kind != "text/javascript; charset=utf-8" {
		t.Errorf("a script is %s", kind)
	}
	s.expect("unchanged", s.bare("GET /api.js", "", header{"If-None-Match": script.header.Get("Etag")}), "304")
	for _, route := range []string{"GET /api.d.ts", "GET /..%2fpage%2fapi.js", "GET /page/", "POST /api.js"} {
		s.expect(route, s.bare(route, "", nil), "404 not_found")
	}
}

func TestReadOnly(t *testing.T) {
	s := newSite(t, func(s *site) { s.ReadOnly = true })
	for _, route := range s.everyRoute() {
		if strings.HasPrefix(route, "POST") && route != "POST /api/logout" {
			s.expect(route, s.ask(route, ""), "403 read_only")
		}
	}
	s.expect("about", s.ask("GET /api/about", ""), "200", `"read_only":true`)
	if deeds := s.done(); deeds != "" {
		t.Errorf("it did this: %s", deeds)
	}
}

func TestAnotherAddressNeedsTLSOrTrust(t *testing.T) {
	for _, address := range []string{":0", "0.0.0.0:0", "[::]:0"} {
		if _, err := Listen(address, nil, false); !errors.Is(err, ErrExposed) {
			t.Errorf("%s: %v", address, err)
		}
	}
}

func withTLS(s *site) {
	public, private, err := ed25519.GenerateKey(nil)
	s.must(err)
	template := &x509.Certificate{DNSNames: []string{"*.wild.test", "box.test"}, NotAfter: time.Now().Add(time.Hour)}
	signed, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	s.must(err)
	leaf, err := x509.ParseCertificate(signed)
	s.must(err)
	roots := x509.NewCertPool()
	roots.AddCert(leaf)
	s.certificate = &tls.Certificate{Certificate: [][]byte{signed}, PrivateKey: private, Leaf: leaf}
	s.client.Transport = &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots, ServerName: "box.test"}, ForceAttemptHTTP2: true}
}

func TestTLS(t *testing.T) {
	s := newSite(t, withTLS, func(s *site) { s.PublicURL = "https://phone.test" })
	want := regexp.MustCompile(`^https://box\.test:\d+/\?token=[A-Z2-7]{26}\nhttps://phone\.test/\?token=` + s.Token + "\n$")
	if got := s.entrance.Invitation(s.Options); !want.MatchString(got) {
		t.Errorf("it prints %q", got)
	}
	if cookie, _ := s.signIn(header{"Host": "box.test"}); !cookie.Secure {
		t.Errorf("the cookie is %s", cookie.Raw)
	}
	s.expect("a page without TLS", s.bare("GET /api/messages", "", header{"Host": "box.test", "Origin": "http://box.test"}), "403 forbidden")
	// With HTTP/2, a browser's tabs share one connection.
	response, err := s.open(t.Context(), "GET /api/board", "", s.bearing())
	s.must(err)
	if response.Body.Close(); response.ProtoMajor != 2 {
		t.Errorf("it speaks %s", response.Proto)
	}
	s.openTab().next("board")
}

func TestEveryRouteIsDocumentedAndInTheClient(t *testing.T) {
	for _, file := range []string{"../../docs/api.md", "page/api.js"} {
		content, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		// Scripts alone ask for these, and the client's story takes the rest by name.
		unnamed := []string{"board", "leftovers", "conversation", "timeline", "commands"}
		for pattern := range (&server{backend: &recorder{}}).privateRoutes() {
			name := pattern[strings.LastIndex(pattern, "/")+1:]
			if name == "{session}" || strings.HasSuffix(file, ".js") && slices.Contains(unnamed, name) {
				continue
			}
			if !regexp.MustCompile("[/`\"]" + name + "[?`\"]").Match(content) {
				t.Errorf("%s lacks %s", file, pattern)
			}
		}
	}
}
