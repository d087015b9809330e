package claude

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/flocktop/flocktop/internal/agent"
)

func dialogOn(t *testing.T, screen string) *dialog {
	t.Helper()
	d, ok := readDialog(screen)
	if !ok {
		t.Fatalf("no dialog on\n%s", screen)
	}
	return &d
}

func TestAPermissionAsTheScreenTellsIt(t *testing.T) {
	for screen, want := range map[string]string{
		"multi": "Bash command: touch a\ntouch b\ntouch c|three",
		"edit":  "Edit file: 1 -old\n1 +new|f.txt",
		"read":  "Read file: Read(/etc/hostname)|",
	} {
		shown := dialogOn(t, recorded(t, screen)).describe()
		if got := shown.Text + "|" + shown.Detail; got != want {
			t.Errorf("%s: %q, want %q", screen, got, want)
		}
	}
}

func TestWhatTheScreenToldIsAnsweredOnlyOnThatWholeScreen(t *testing.T) {
	edit, tall := recorded(t, "edit"), recorded(t, "tall")
	for name, tc := range map[string]struct {
		then, now string
		err       error
	}{
		"the same":             {edit, edit, nil},
		"another file":         {edit, strings.ReplaceAll(edit, "f.txt", "g.txt"), agent.ErrOtherDialog},
		"another change":       {edit, strings.ReplaceAll(edit, "+new", "+other"), agent.ErrOtherDialog},
		"taller than the pane": {tall, tall, agent.ErrOtherDialog},
	} {
		call := agent.Call{Description: dialogOn(t, tc.then).describe()}
		if _, err := answerKeys(call, nil)(tc.now, "allow", true); !errors.Is(err, tc.err) {
			t.Errorf("%s: %v, want %v", name, err, tc.err)
		}
	}
}

func TestASecretThatThePaneWrapsIsMaskedWhole(t *testing.T) {
	screen := strings.ReplaceAll(recorded(t, "long"), "│ touch a; touch b", "│ env API_TOKEN=01b")
	if got, want := dialogOn(t, screen).describe().Text, "Bash command: env API_TOKEN=*** ccc"; got != want {
		t.Errorf("%q, want %q", got, want)
	}
}

func TestAQuestionAsTheScreenTellsIt(t *testing.T) {
	for screen, want := range map[string]string{
		"ask":         "Which colour? [{Which colour? [{1 Red} {2 Blue}] false}] true",
		"multiselect": "Which ones? [{Which ones? [{1 A} {2 B}] true}] true",
		"two":         "First? [] false",
	} {
		shown, whole := dialogOn(t, recorded(t, screen)).question()
		if got := fmt.Sprintf("%s %v %t", shown.Text, shown.Questions, whole); got != want {
			t.Errorf("%s: %s, want %s", screen, got, want)
		}
	}
}
