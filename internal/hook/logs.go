package hook

import (
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/store"
	"github.com/flocktop/flocktop/internal/text"
)

const (
	// maxPayloadLog is the size of each of the log's two files.
	maxPayloadLog = 10 << 20
	// maxLogged is how much of one payload is logged.
	maxLogged = 1 << 20
)

// Payloads is the log of all that hooks received, if the user asked for one.
func (f Folder) Payloads() store.Log { return store.Log(f.join("payloads.jsonl")) }

func (f Folder) refusals() store.Log { return store.Log(f.join("refused.jsonl")) }

type loggedPayload struct {
	Format   int       `json:"format"`
	At       time.Time `json:"at"`
	Provider string    `json:"provider"`
	Event    string    `json:"event"`
	// Payload is a string if it is not, or no longer, JSON.
	Payload jsontext.Value `json:"payload"`
}

func (f Folder) logPayload(e *event, payload []byte) error {
	masked := text.Mask(text.Cut(string(payload), maxLogged))
	entry := loggedPayload{recordFormat, e.at, e.Agent, text.Line(e.Name, maxName), jsontext.Value(masked)}
	if !entry.Payload.IsValid() {
		entry.Payload, _ = jsontext.AppendQuote(nil, masked) // it mends invalid UTF-8
	}
	line, err := json.Marshal(entry)
	if err != nil {
		return err
	}
	unlock, err := store.LockFolder(string(f))
	if err != nil {
		return err
	}
	defer unlock()
	return f.Payloads().Append(line, maxPayloadLog)
}

// Refusal is the last call of a hook that came to nothing. It holds none of the payload.
type Refusal struct {
	Format   int       `json:"format"`
	At       time.Time `json:"at"`
	Provider string    `json:"provider"`
	Why      string    `json:"why"`
	Count    int       `json:"count"` // of all refusals so far
}

// Refuse keeps for doctor what a hook may not print.
func (f Folder) Refuse(at time.Time, provider string, why error) {
	// The lock is its own, as the other may be the very trouble.
	unlock, err := store.LockFolder(f.join("refusing"))
	if err != nil {
		return // doctor finds an unwritable folder by itself
	}
	defer unlock()
	line, err := json.Marshal(Refusal{recordFormat, at, provider, text.Line(why.Error(), agent.MaxLine), f.LastRefusal().Count + 1})
	if err == nil {
		_ = f.refusals().Supersede(line)
	}
}

// LastRefusal has a Count of 0 if there was none.
func (f Folder) LastRefusal() (last Refusal) {
	if line, _ := f.refusals().Last(); json.Unmarshal(line, &last) != nil {
		return Refusal{}
	}
	return last
}
