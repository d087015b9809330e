package search

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// asciiJSON writes a string as Python does, with every other character escaped.
func asciiJSON(s, escape string) []byte {
	quoted, _ := json.Marshal(s)
	var out []byte
	for _, unit := range utf16.Encode([]rune(string(quoted))) {
		if unit < utf8.RuneSelf {
			out = append(out, byte(unit))
		} else {
			out = fmt.Appendf(out, escape, unit)
		}
	}
	return out
}

func FuzzTheSieveLosesNoMatch(f *testing.F) {
	for _, seed := range [][2]string{
		{"Die GRÖSSE der Datei", "grösse der"}, {"ΟΔΥΣΣΕΥΣ", "οδυσσευς"}, {"Привет, МИР", "мир"}, {"設定を直す", "を直"}, {"ship it 🚀 now", "🚀"},
		{"a <div> & \"b\"\n\tc\\d/e", `<DIV> & "b" c\d/e`}, {"x", "X"}, {"Ⱥⱥ İstanbul", "ⱥȺ İ"},
	} {
		if _, found := newPhrase(seed[1]).find(seed[0]); !found {
			f.Errorf("%q is not found in %q", seed[1], seed[0])
		}
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, said, typed string) {
		p := newPhrase(typed)
		snippet, found := p.find(said)
		if !found || !utf8.ValidString(said) {
			return
		}
		if strings.Map(fold, snippet[1]) != p.folded {
			t.Errorf("%q matches %q", typed, snippet[1])
		}
		plain, _ := json.Marshal(said)
		for _, line := range [][]byte{plain, asciiJSON(said, `\u%04x`), asciiJSON(said, `\u%04X`)} {
			if !p.sieve.passes(line) {
				t.Errorf("the sieve for %q refuses %s", typed, line)
			}
		}
	})
}

func TestEveryCaseOfALetterPassesTheSieve(t *testing.T) {
	for r := range unicode.MaxRune {
		if folded := fold(r); folded != r && !newSieve(string(folded)).passes([]byte(string(r))) {
			t.Errorf("the sieve for %q refuses %q", folded, r)
		}
	}
}

func TestTheSieveRefusesOtherLines(t *testing.T) {
	for _, typed := range []string{"limiter", "rate logout", "größe", "設定"} {
		if newPhrase(typed).sieve.passes([]byte(`{"text":"the rate limit, größer"}`)) != (typed == "größe") {
			t.Errorf("wrong for %q", typed)
		}
	}
}

func TestASnippetIsCutBetweenWords(t *testing.T) {
	got, _ := newPhrase("NEEDLE").find(strings.Repeat("wörd ", 40) + "Needle" + strings.Repeat("é", 200))
	if want := [3]string{"…" + strings.Repeat("wörd ", 9), "Needle", strings.Repeat("é", 80) + "…"}; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
