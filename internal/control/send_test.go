package control

import (
	"errors"
	"strings"
	"testing"
)

func TestAsMessage(t *testing.T) {
	for text, want := range map[string]string{
		"\ufeffone\r\n\ttwo\r\n": "one\n\ttwo", " 日本語 ": "日本語",
		" \n": "", "a\x1b[201~\r": "", "a\rb": "", "a\u009b201~": "", "a\x03": "", "a\xff": "", strings.Repeat("a", MaxMessage+1): "",
	} {
		if got, err := AsMessage(text); got != want || errors.Is(err, ErrBadMessage) != (want == "") {
			t.Errorf("%.20q gives %.20q, %v; want %q", text, got, err, want)
		}
	}
}
