package terminal

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

func (k Key) named() bool { return utf8.RuneCountInString(string(k)) > 1 }

// bytes returns what a plain terminal sends for the key.
func (k Key) bytes() (string, error) {
	switch k {
	case Enter:
		return "\r", nil
	case Escape:
		return "\x1b", nil
	case Tab:
		return "\t", nil
	case Backspace:
		return "\x7f", nil
	case Up:
		return "\x1b[A", nil
	case Down:
		return "\x1b[B", nil
	case Right:
		return "\x1b[C", nil
	case Left:
		return "\x1b[D", nil
	case CtrlC:
		return "\x03", nil
	case CtrlQ:
		return "\x11", nil
	case CtrlU:
		return "\x15", nil
	}
	if r, _ := utf8.DecodeRuneInString(string(k)); k.named() || r == utf8.RuneError || !unicode.IsPrint(r) {
		return "", fmt.Errorf("%q is not a key", string(k))
	}
	return string(k), nil
}

// checkPaste refuses a control character, which could end the paste early and
// make keys of the rest.
func checkPaste(text string) error {
	if text == "" {
		return errors.New("there is no text to paste")
	}
	if strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) && !strings.ContainsRune("\t\n\r", r) }) {
		return fmt.Errorf("%w: the text holds a control character", ErrUnsafe)
	}
	return nil
}

// rawTypist types through a host that can only write bytes to a pane's program.
type rawTypist func(bytes string) error

func (write rawTypist) press(key Key) error {
	bytes, err := key.bytes()
	if err != nil {
		return err
	}
	return write(bytes)
}

func (write rawTypist) paste(text string) error {
	if err := checkPaste(text); err != nil {
		return err
	}
	return write("\x1b[200~" + strings.ReplaceAll(text, "\n", "\r") + "\x1b[201~")
}

func isNumber(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }
