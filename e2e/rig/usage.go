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
	w.expectLedger(func(key string) model.Tokens {
		_, session, _ := strings.Cut(key, ":")
		return w.Model.Billed(session)
	})
}

// ExpectLedgerAsShown is ExpectLedgerAsBilled for an agent that does not tell the model its session. Each must have what its row shows.
func (w *World) ExpectLedgerAsShown() {
	w.Helper()
	w.expectLedger(func(key string) (shown model.Tokens) {
		if u := w.Show(key).Usage; u != nil {
			shown = model.Tokens{Input: u.Input, CacheWrite: u.CacheWrite, CacheRead: u.CacheRead, Output: u.Output}
		}
		return shown
	})
}

func (w *World) expectLedger(want func(key string) model.Tokens) {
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
			faults = errors.Join(faults, same("the usage of "+row.Key, model.Tokens(row.tokens), want(row.Key)))
		}
		return faults
	})
}
