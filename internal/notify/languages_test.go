package notify

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/lang"
)

func TestOnlyAnAlertsWordsAreTranslated(t *testing.T) {
	t.Cleanup(func() { lang.Use(lang.English) })
	// A project and a prompt that happen to be messages.
	s := &board.Session{ID: "claude:1", Agent: "claude", Project: "Help", State: board.Waiting, Reason: board.Permission, Prompt: &board.Prompt{Text: "Quit"}}
	want := payloadOf(waitAlert(Reminder, "key", s, 65*time.Minute))
	for l, title := range map[lang.Language]string{
		lang.TraditionalChinese: "Help 需要你授權（已等 1小時 5分鐘）",
		lang.SimplifiedChinese:  "Help 需要你授权（已等待 1小时 5分钟）",
		lang.Korean:             "Help: 권한이 필요합니다 (1시간 5분째)",
	} {
		lang.Use(l)
		want.Title = title
		if diff := cmp.Diff(want, payloadOf(waitAlert(Reminder, "key", s, 65*time.Minute)), cmp.AllowUnexported(payload{})); diff != "" {
			t.Errorf("%s:\n%s", l, diff)
		}
	}
}
