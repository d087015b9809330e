package rig

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/flocktop/flocktop/e2e/model"
)

// ExpectLedgerAsBilled waits until `usage` has all that the model has billed in this story, each response for
// its own session. It is for a story of one agent, whose replies were not cut off.
func (w *World) ExpectLedgerAsBilled() {
	w.Helper()
	type tokens struct {
		Input      int64 `json:"input"`
		CacheWrite int64 `json:"cache_write"`
		CacheRead  int64 `json:"cache_read"`
		Output     int64 `json:"output"`
	}
	w.Until(func() error {
		var report struct {
			Rows []struct {
				Key string `json:"key"`
				tokens
			} `json:"rows"`
			Total tokens `json:"total"`
		}
		w.Must(json.Unmarshal([]byte(w.Output("usage", "--by", "session", "--json")), &report))
		if len(report.Rows) == 0 {
			return errors.New("usage has no session")
		}
		faults := same("the total of usage", model.Tokens(report.Total), w.Model.BilledInAll())
		for _, row := range report.Rows {
			_, session, _ := strings.Cut(row.Key, ":")
			faults = errors.Join(faults, same("the usage of "+row.Key, model.Tokens(row.tokens), w.Model.Billed(session)))
		}
		return faults
	})
}
