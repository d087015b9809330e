package web

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
)

const (
	keyHeader = "Flocktop-Key"
	// cookieLife lets a phone's browser be closed in between. The cookie is void once the server stops.
	cookieLife = 90 * 24 * time.Hour
)

// NewToken returns 128 random bits.
func NewToken() string { return rand.Text() }

// credentials are what lets a client in: the token, or else both the cookie and the key.
//
// A browser sends a cookie to every port of its host, so any server that an agent has started on localhost
// may get it. The key is in the page's storage, which is this port's alone, but which a script can read.
type credentials struct{ token, cookie, key string }

func credentialsFor(token string) credentials {
	derive := func(purpose string) string {
		mac := hmac.New(sha256.New, []byte(token))
		mac.Write([]byte(purpose))
		return hex.EncodeToString(mac.Sum(nil))
	}
	return credentials{token: token, cookie: derive("cookie"), key: derive("key")}
}

func same(given, secret string) bool {
	return given != "" && subtle.ConstantTimeCompare([]byte(given), []byte(secret)) == 1
}

func (c *credentials) hasToken(r *http.Request) bool {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return strings.EqualFold(scheme, "Bearer") && same(token, c.token)
}

func (c *credentials) isSignedIn(r *http.Request) bool {
	// Another port can set a cookie of the same name beside ours.
	hasCookie := slices.ContainsFunc(r.CookiesNamed(cookieName(r)), func(given *http.Cookie) bool { return same(given.Value, c.cookie) })
	return c.hasToken(r) || hasCookie && same(r.Header.Get(keyHeader), c.key)
}

// only lets a request through to next if it is allowed.
func only(allowed func(*http.Request) bool, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !allowed(r) {
			w.Header().Set("WWW-Authenticate", "Bearer")
			turnAway(w, signedOut.because("this needs the token in the address that `flocktop serve` printed, which is new each time it starts"))
			return
		}
		next.ServeHTTP(w, r)
	})
}

// cookieName has the port, so that two servers or tunnels on one host do not sign each other out.
func cookieName(r *http.Request) string { return "flocktop" + (&url.URL{Host: r.Host}).Port() }

func setCookie(w http.ResponseWriter, r *http.Request, value string, life time.Duration) {
	http.SetCookie(w, &http.Cookie{
		Name: cookieName(r), Value: value, Path: "/api/", MaxAge: int(life.Seconds()), HttpOnly: true, SameSite: http.SameSiteStrictMode,
		Secure: r.TLS != nil || strings.HasPrefix(r.Header.Get("Origin"), "https://"),
	})
}

func (c *credentials) login(w http.ResponseWriter, r *http.Request) {
	setCookie(w, r, c.cookie, cookieLife)
	writeJSON(w, http.StatusOK, struct {
		Key string `json:"key"`
	}{c.key})
}

func logout(w http.ResponseWriter, r *http.Request) {
	setCookie(w, r, "", -time.Second)
	writeJSON(w, http.StatusOK, done{})
}
