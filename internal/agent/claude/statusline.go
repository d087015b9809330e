package claude

import (
	"bytes"
	"cmp"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/flocktop/flocktop/internal/agent"
)

// ReadStatus implements agent.StatusLineHost. The limits come only with a subscription, and are in no file.
func (*Claude) ReadStatus(input []byte, userHome string, getenv func(string) string) agent.Status {
	var told struct {
		Session string                    `json:"session_id"`
		Limits  map[string]jsontext.Value `json:"rate_limits"`
	}
	_ = json.Unmarshal(bytes.TrimPrefix(input, []byte("\ufeff")), &told, jsontext.AllowInvalidUTF8(true))
	home, _ := filepath.Abs(cmp.Or(getenv(homeVariable), filepath.Join(userHome, homes.Default)))
	status := agent.Status{Session: told.Session, Home: home, Limits: map[string]agent.Limit{}}
	for name, value := range told.Limits {
		var window struct {
			Used   *float64 `json:"used_percentage"`
			Resets float64  `json:"resets_at"` // in seconds since the epoch
		}
		if json.Unmarshal(value, &window) == nil && window.Used != nil && *window.Used >= 0 && window.Resets > 0 {
			status.Limits[name] = agent.Limit{UsedPercent: *window.Used, ResetsAt: time.Unix(int64(window.Resets), 0).UTC()}
		}
	}
	return status
}
