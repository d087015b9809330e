package bus

import (
	"errors"
	"fmt"

	"github.com/nats-io/nats.go"
)

// openBucket makes the bucket if there is none.
//
// It is not made by the library's CreateKeyValue, which allows roll-ups. With
// those, whoever may write one key can erase them all.
func (m *Member) openBucket(l *link) (*nats.StreamInfo, error) {
	bucket, err := l.streams.StreamInfo(m.subjects.stream())
	if !errors.Is(err, nats.ErrStreamNotFound) {
		return bucket, err
	}
	bucket, err = l.streams.AddStream(&nats.StreamConfig{
		Name: m.subjects.stream(), Description: "flocktop's sessions", Subjects: []string{m.subjects.keys() + ">"},
		MaxMsgsPerSubject: 1, MaxAge: keyLife, MaxMsgSize: maxValue, Discard: nats.DiscardNew, DenyDelete: true,
	})
	if errors.Is(err, nats.ErrStreamNameAlreadyInUse) {
		return l.streams.StreamInfo(m.subjects.stream())
	}
	return bucket, err
}

// put waits until the bucket has a value. A host may be denied all else, so it asks for the bucket only if that is missing.
func (m *Member) put(l *link, message *nats.Msg) (revision uint64, err error) {
	revision, err = l.put(message)
	// From another account, a missing bucket is a silence.
	if !errors.Is(err, nats.ErrNoStreamResponse) && (!errors.Is(err, nats.ErrTimeout) || l.FlushTimeout(m.pace.patience) != nil) {
		return revision, err
	}
	_, bucketErr := m.openBucket(l)
	switch bucketErr = l.fault(bucketErr); {
	case errors.Is(bucketErr, nats.ErrJetStreamNotEnabledForAccount), errors.Is(bucketErr, nats.ErrPermissionViolation):
		return 0, fmt.Errorf("it takes no keys from %s: no board has made the bucket yet, or the credentials are for another fleet.name", m.name)
	case bucketErr != nil:
		return 0, bucketErr
	}
	return l.put(message)
}

func (l *link) put(message *nats.Msg) (revision uint64, err error) {
	ack, err := l.streams.PublishMsg(message, nats.RetryAttempts(0))
	if err != nil {
		return 0, l.fault(err)
	}
	return ack.Sequence, nil
}
