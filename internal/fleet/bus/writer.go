package bus

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/fleet"
)

// deleteHeader is how a key-value bucket marks a key as deleted.
const deleteHeader = "KV-Operation"

// writer is a Publisher's knowledge of the bucket, for as long as one link lasts.
type writer struct {
	*Publisher
	link     *link
	sent     map[string]sentRow
	headAt   time.Time
	revision uint64 // the head's; 0 before it is written
}

type sentRow struct {
	row
	at time.Time
}

// write sends what is due, and returns how long until more may be.
func (w *writer) write(b *board.Board) (next time.Duration, err error) {
	rows, now := w.rowsOf(b), time.Now()
	ids := slices.Sorted(maps.Keys(rows))
	next = w.pace.beat
	for _, id := range ids {
		if sent, ok := w.sent[id]; ok {
			if left := w.pace.lifeOf(sent.row, rows[id]) - now.Sub(sent.at); left > 0 {
				next = min(next, left)
				continue
			}
		}
		data, err := rows[id].encode(min(maxValue, int(w.link.MaxPayload())))
		if err == nil {
			_, err = w.put(w.link, &nats.Msg{Subject: w.subjects.row(w.name, id), Data: data})
		}
		if err != nil {
			return 0, err
		}
		w.sent[id] = sentRow{rows[id], now}
	}
	if !slices.Equal(ids, w.listed) || w.revision == 0 || now.Sub(w.headAt) >= w.pace.beat {
		if err := w.list(ids, false); err != nil {
			return 0, err
		}
	}
	return min(next, w.pace.beat-time.Since(w.headAt)), nil
}

// rowsOf names each row after this run too, so that no other process can write over it by mistake.
func (w *writer) rowsOf(b *board.Board) map[string]row {
	if !w.settings.ShareText {
		b = withoutText(b)
	}
	id := func(session string) string { return agent.Digest([]byte(w.run), []byte(session)) }
	rest := &fleet.Rest{Version: w.host.Version, Identity: w.identity, Leftovers: b.Leftovers, Limits: b.Limits, Problems: b.Problems}
	rows := map[string]row{id(""): {Rest: rest}}
	for i := range b.Sessions {
		if len(rows) == maxRows {
			rest.Problems = append(slices.Clip(rest.Problems), board.Problem{Source: Source, Message: "it has too many sessions to publish them all"})
			break
		}
		s := &b.Sessions[i]
		if s.Prompt != nil && w.allows() != fleet.Acts { // or a board would offer keys that are refused
			s = new(*s)
			s.Prompt = new(*s.Prompt)
			s.Prompt.Answerable = false
		}
		rows[id(s.ID)] = row{Session: s}
	}
	return rows
}

// list writes the head, and deletes the rows that are no longer in it. The first head of a
// link takes the host's name. Later ones are written only if nobody else has written meanwhile.
func (w *writer) list(ids []string, left bool) error {
	data, err := fleet.Encode(head{Protocol: fleet.Protocol, Sent: w.now(), Run: w.run, Allows: w.allows(), Rows: ids, Left: left})
	if err != nil {
		return err
	}
	message := &nats.Msg{Subject: w.subjects.head(w.name), Data: data}
	if w.revision != 0 {
		message.Header = expecting(w.revision)
	}
	revision, err := w.put(w.link, message)
	if found, refused := revisionIn(err); refused && found > w.revision {
		return &overtakenError{found}
	} else if refused {
		return errors.New("it has lost this host's keys")
	}
	if err != nil {
		return err
	}
	w.revision, w.headAt = revision, time.Now()
	for _, id := range w.listed {
		if _, kept := slices.BinarySearch(ids, id); !kept {
			delete(w.sent, id)
			if _, err := w.put(w.link, &nats.Msg{Subject: w.subjects.row(w.name, id), Header: nats.Header{deleteHeader: {"DEL"}}}); err != nil {
				return err
			}
		}
	}
	w.listed = ids
	return nil
}

// overtakenError means that another process has written this host's head.
type overtakenError struct{ revision uint64 }

func (*overtakenError) Error() string { return "another process has this host's name" }

// giveWay waits until the other has fallen silent. Were both to go on, each would undo the other's rows at every beat.
func (w *writer) giveWay(ctx context.Context, revision uint64) error {
	w.report(fmt.Errorf("another machine or user publishes as %s, so this one does not; set fleet.name on one of them", w.name))
	for fleet.Sleep(ctx, w.pace.stale) {
		found, err := w.headRevision(w.link)
		if err != nil {
			return err
		}
		if found == revision {
			break
		}
		revision = found
	}
	return errStartOver
}

// headRevision learns that from a write which is sure to be refused, as a host need not be allowed to read.
func (m *Member) headRevision(l *link) (uint64, error) {
	_, err := m.put(l, &nats.Msg{Subject: m.subjects.head(m.name), Header: expecting(math.MaxInt64)})
	if found, refused := revisionIn(err); refused {
		return found, nil
	}
	return 0, err
}

func expecting(revision uint64) nats.Header {
	return nats.Header{nats.ExpectedLastSubjSeqHdr: {strconv.FormatUint(revision, 10)}}
}

// revisionIn returns the revision that the server found in place of the one expected. It tells that only in words.
func revisionIn(err error) (found uint64, refused bool) {
	said, ok := errors.AsType[*nats.APIError](err)
	if !ok || said.ErrorCode != nats.JSErrCodeStreamWrongLastSequence {
		return 0, false
	}
	found, _ = strconv.ParseUint(strings.TrimPrefix(said.Description, "wrong last sequence: "), 10, 64)
	return found, true
}
