package notify

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/flocktop/flocktop/internal/config"
)

// command is a program of the user's. An agent's text reaches it only as data, never in its command line.
type command struct{ line []config.Secret }

func (c command) words() ([]string, error) {
	var words []string
	for _, word := range c.line {
		words = append(words, word.Reveal())
	}
	if rest, ok := strings.CutPrefix(words[0], "~/"); ok {
		home, _ := os.UserHomeDir()
		words[0] = filepath.Join(home, rest)
	}
	if !installed(words[0]) { // it is not named, as it may be a whole command line, secrets and all
		return nil, errors.New("the first word of the command is not a program that can be run")
	}
	return words, nil
}

func (c command) probe(context.Context) (string, error) {
	words, err := c.words()
	if err != nil {
		return "", err
	}
	return filepath.Base(words[0]), nil
}

func (c command) send(ctx context.Context, a Alert, _ string) (string, error) {
	words, err := c.words()
	if err != nil {
		return "", err
	}
	data, err := json.Marshal(payloadOf(a), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return "", err
	}
	cmd := program(ctx, words[0], words[1:]...)
	cmd.Stdin = bytes.NewReader(append(data, '\n'))
	cmd.Env = append(os.Environ(),
		"FLOCKTOP_EVENT="+string(a.Kind), "FLOCKTOP_TITLE="+a.Title, "FLOCKTOP_MESSAGE="+a.Body, "FLOCKTOP_SESSION="+a.first().ID)
	return "", run(ctx, cmd)
}
