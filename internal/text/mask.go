package text

import (
	"strings"
	"unicode/utf8"
)

const (
	masked = "***"
	// shortestSecret is the least length of a value that prose could also have put there.
	shortestSecret = 8
)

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
	case gap == " " && len(word) < shortestSecret && !strings.HasPrefix(previous, "-") && !isAuthScheme(previous), // most words
		isAuthScheme(word) && strings.HasPrefix(s[end:], " "):
		return 0, 0
	case isKnownKey(word) && strings.HasPrefix(word, "eyJ"): // a JSON Web Token has parts between dots
		for end < len(s) && (inWord(s[end]) || s[end] == '.' && end+1 < len(s) && inWord(s[end+1])) {
			end++
		}
		return start, end
	case isKnownKey(word):
		return start, end
	case strings.HasPrefix(gap, "://"):
		return urlPassword(s, start-len(gap)+len("://"))
	}

	// A value may begin with a sign, though not with one that begins a path or a variable.
	signs := len(gap)
	for signs > 0 && (gap[signs-1] >= utf8.RuneSelf || strings.IndexByte("!#*+?@^", gap[signs-1]) >= 0) {
		signs--
	}
	start, gap = start-len(gap)+signs, gap[:signs]
	before := s[:start-len(gap)-len(previous)]
	switch {
	case joint(gap) == " " && strings.HasPrefix(previous, "-") && !endsBetweenWords(before): // it is no flag
	case gap == " " && isAuthScheme(previous) && isCredential(before, previous, valueAt(s, start, gap)),
		introducesValue(previous, gap, s, start):
		if !commandFollows(s[:start]) {
			return start, start + len(valueAt(s, start, gap))
		}
	case (previous == "-u" || previous == "--user") && (joint(gap) == " " || joint(gap) == "="):
		user, password, _ := strings.Cut(valueAt(s, start, gap), ":")
		if !isDigits(password) && !strings.HasPrefix(password, "//") { // not uid:gid or a URL
			return start + len(user) + 1, start + len(user) + 1 + len(password)
		}
	}
	return 0, 0
}

func inWord(c byte) bool {
	return c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' || c == '_' || c == '-'
}

// joint returns a gap without its quotes, and as one space if the shell reads it as one.
func joint(gap string) string {
	blank := strings.Trim(strings.ReplaceAll(gap, "\\\n", " "), `"'\`)
	if blank != "" && strings.Trim(blank, " \t") == "" {
		return " "
	}
	return blank
}

// introducesValue reports whether a secret begins at s[start:]. It tells NAME=value,
// --flag value, "name": "value" and Header-Name: value from prose such as "the token: it expired".
func introducesValue(name, gap, s string, start int) bool {
	if gap == " " && !strings.HasPrefix(name, "-") {
		return false
	}
	switch joint(gap) {
	case "=":
		return namesSecret(name)
	case " ":
		return strings.HasPrefix(name, "-") && !strings.HasPrefix(name, "--no-") && s[start] != '-' && namesSecret(name)
	case ":", ": ", " = ":
		if !namesSecret(name) {
			return false
		}
		value := valueAt(s, start, gap)
		return strings.ContainsAny(gap, `"'`) || !isLetters(value) && len(value) >= shortestSecret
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
	return len(word) == 6 && strings.EqualFold(word, "bearer") ||
		len(word) == 5 && (strings.EqualFold(word, "basic") || strings.EqualFold(word, "token"))
}

// isCredential tells the value after a scheme from prose such as "a basic end-to-end test".
func isCredential(before, scheme, value string) bool {
	const header = "authorization"
	before = strings.TrimRight(before, ` :="'\`)
	return len(value) >= shortestSecret && (strings.EqualFold(before[max(0, len(before)-len(header)):], header) ||
		strings.EqualFold(scheme, "bearer") && strings.ContainsAny(value, "0123456789"))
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

// valueAt returns the value at s[start:], up to the first character that the
// shell could act on. Even in quotes a space ends it: the quote may be a closing
// one, or the text go to eval, and what follows would then be a command.
func valueAt(s string, start int, gap string) string {
	stops := " \t\n\r\"'\\`$;&|<>(),"
	if strings.HasSuffix(gap, `"`) || strings.HasSuffix(gap, `'`) {
		stops = strings.TrimSuffix(stops, "(),")
	}
	if n := strings.IndexAny(s[start:], stops); n >= 0 {
		return s[start : start+n]
	}
	return s[start:]
}

// urlPassword finds the password in the "user:password@host" at s[start:].
func urlPassword(s string, start int) (from, to int) {
	authority, _, _ := strings.Cut(valueAt(s, start, ""), "/")
	colon, at := strings.IndexByte(authority, ':'), strings.LastIndexByte(authority, '@')
	if colon < 0 || at < colon {
		return 0, 0
	}
	return start + colon + 1, start + at
}

func isDigits(s string) bool { return strings.Trim(s, "0123456789") == "" }

func isLetters(s string) bool { return !strings.ContainsAny(s, "0123456789_-") }
