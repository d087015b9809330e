package control

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/flocktop/flocktop/internal/board"
)

// SpendingVerb is the hidden command that runs ServeSpending.
const SpendingVerb = "spending"

// ServeSpending is the child's side of Spending.
func (l *Local) ServeSpending(ctx context.Context, out io.Writer) error {
	spending, err := l.spending(ctx, sync.OnceFunc(lowerPriority))
	if err != nil {
		return err
	}
	return json.MarshalWrite(out, spending)
}

func spendingFrom(ctx context.Context, program string, zone *time.Location) (*board.Spending, error) {
	answer, err := exec.CommandContext(ctx, program, SpendingVerb).Output() // a kill loses nothing
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		return nil, errors.New(strings.TrimPrefix(strings.TrimSpace(string(exit.Stderr)), "flocktop: "))
	}
	spending := new(board.Spending)
	if err == nil {
		err = json.Unmarshal(answer, spending)
	}
	if err != nil {
		return nil, fmt.Errorf("update the usage ledger: %w", err)
	}
	spending.At = spending.At.In(zone)
	for i := range spending.Days {
		spending.Days[i].Start = spending.Days[i].Start.In(zone)
	}
	return spending, nil
}
