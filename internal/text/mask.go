package text

import "strings"

const masked = "***"

// Mask hides the secrets in a command line or a message: values of flags,
// variables and headers that are named like one, passwords in URLs, and keys in
// well-known formats. Only plain words are hidden, never shell code.
func Mask(s string) string {
	var (
		out      strings.Builder
		copied   int    // s[:copied] is in out
		previous string // the word before this one
		wordEnd  int    // where previous ends
	)
	for start := 0; start < len(s); {
		if !inWord(s[start]) {
			start++
			continue
		}
		end := start
		for end < len(s) && inWord(s[end]) {
			end++
		}
		word := s[start:end]
		if from, to := secretIn(s, start, end, previous, s[wordEnd:start]); from < to {
			out.WriteString(s[copied:from])
			out.WriteString(masked)
			copied, end, word = to, max(end, to), ""
		}
		previous, wordEnd, start = word, end, end
	}
	if copied == 0 {
		return s
	}
	return out.String() + s[copied:]
}

// secretIn returns the span to hide, given the word s[start:end], the word
// before it and the gap between the two.
func secretIn(s string, start, end int, previous, gap string) (from, to int) {
	word := s[start:end]
	switch {
	case gap == " " && len(word) < 8 && !strings.HasPrefix(previous, "-"), isAuthScheme(word): // most words
		return 0, 0
	case isKnownKey(word):
		return start, end
	case gap == "://":
		return urlPassword(s, start)
	case gap == " " && isAuthScheme(previous) && len(word) >= 8 && !isLetters(word),
		introducesValue(previous, gap, word) && namesSecret(previous):
		return start, valueEnd(s, start, gap)
	case gap == " " && (previous == "-u" || previous == "--user") && strings.HasPrefix(s[end:], ":"):
		if to := valueEnd(s, end+1, ""); !isDigits(s[end+1 : to]) { // not uid:gid
			return end + 1, to
		}
	}
	return 0, 0
}

func inWord(c byte) bool {
	return c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' || c == '_' || c == '-'
}

// introducesValue tells NAME=value, --flag value, "name": "value" and
// Header-Name: value from prose such as "the token: it expired".
func introducesValue(name, gap, value string) bool {
	switch strings.Trim(gap, `"'\`) {
	case "=":
		return true
	case " ":
		return strings.HasPrefix(name, "-") && !strings.HasPrefix(name, "--no-") && value[0] != '-'
	case ":", ": ", " = ":
		return strings.ContainsAny(gap, `"'`) || !isLetters(value) && len(value) >= 8
	}
	return false
}

func namesSecret(name string) bool {
	name = strings.ToLower(strings.ReplaceAll(name, "-", "_"))
	for _, ending := range [...]string{
		"token", "secret", "password", "passwd", "passphrase", "_pass", "credential", "credentials",
		"apikey", "_key", "accesskey", "_auth", "authorization", "cookie",
	} {
		if strings.HasSuffix(name, ending) {
			return true
		}
	}
	return false
}

func isAuthScheme(word string) bool {
	return len(word) == 6 && strings.EqualFold(word, "bearer") || len(word) == 5 && strings.EqualFold(word, "basic")
}

func isKnownKey(word string) bool {
	const shortest = 20
	if len(word) < shortest {
		return false
	}
	for _, prefix := range [...]string{
		"sk-", "sk_live_", "sk_test_", "rk_live_", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-",
		"xoxb-", "xoxp-", "xoxa-", "xapp-", "AKIA", "ASIA", "AIza", "xai-", "hf_", "npm_", "eyJ",
	} {
		if strings.HasPrefix(word, prefix) {
			return strings.ContainsAny(word, "0123456789")
		}
	}
	return false
}

// valueEnd finds the end of a value: its closing quote, or else the first
// character that the shell would act on.
func valueEnd(s string, start int, gap string) int {
	stops := " \t\n\r\"'\\`$;&|<>(),"
	if strings.HasSuffix(gap, `"`) || strings.HasSuffix(gap, `'`) {
		stops = "\n\r\"'\\`$;&|<>"
	}
	if n := strings.IndexAny(s[start:], stops); n >= 0 {
		return start + n
	}
	return len(s)
}

// urlPassword finds the password in the "user:password@host" at s[start:].
func urlPassword(s string, start int) (from, to int) {
	authority, _, _ := strings.Cut(s[start:valueEnd(s, start, "")], "/")
	colon, at := strings.IndexByte(authority, ':'), strings.LastIndexByte(authority, '@')
	if colon < 0 || at < colon {
		return 0, 0
	}
	return start + colon + 1, start + at
}

func isDigits(s string) bool { return strings.Trim(s, "0123456789") == "" }

func isLetters(s string) bool { return !strings.ContainsAny(s, "0123456789_-") }
