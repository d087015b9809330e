package control

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/flocktop/flocktop/internal/board"
)

// SpendingVerb is the hidden command that runs ServeSpending, or with an argument ServeUsageReport.
const SpendingVerb = "spending"

// ServeSpending is the child's side of Spending.
func (l *Local) ServeSpending(ctx context.Context, zone board.Zone, out io.Writer) error {
	spending, err := l.spending(ctx, zone, sync.OnceFunc(lowerPriority))
	if err != nil {
		return err
	}
	return json.MarshalWrite(out, spending)
}

// UsageReport is Usage by a child process, so that its memory is not the caller's.
func (l *Local) UsageReport(ctx context.Context, query board.UsageQuery) (*board.UsageReport, error) {
	if l.Program == nil {
		return l.usageReport(ctx, query)
	}
	program, err := l.Program()
	if err != nil {
		return nil, err
	}
	query.By = cmp.Or(query.By, board.ByDay)
	question, err := json.Marshal(query)
	if err != nil {
		return nil, err
	}
	return askChild[board.UsageReport](ctx, program, SpendingVerb, string(question))
}

// ServeUsageReport is the child's side of UsageReport, and for a query with no grouping, of SpendingIn.
func (l *Local) ServeUsageReport(ctx context.Context, question string, out io.Writer) error {
	var query board.UsageQuery
	if err := json.Unmarshal([]byte(question), &query); err != nil {
		return err
	}
	if query.By == "" {
		return l.ServeSpending(ctx, query.Zone, out)
	}
	report, err := l.usageReport(ctx, query)
	if err != nil {
		return err
	}
	return json.MarshalWrite(out, report, jsontext.AllowInvalidUTF8(true))
}

func (l *Local) usageReport(ctx context.Context, query board.UsageQuery) (*board.UsageReport, error) {
	report, err := l.Usage(ctx, query, nil)
	if err == nil {
		report.Limits = nil
	}
	return report, err
}

func askChild[T any](ctx context.Context, program string, args ...string) (*T, error) {
	output, err := exec.CommandContext(ctx, program, args...).Output() // a kill loses nothing
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		return nil, errors.New(strings.TrimPrefix(strings.TrimSpace(string(exit.Stderr)), "flocktop: "))
	}
	answer := new(T)
	if err == nil {
		err = json.Unmarshal(output, answer)
	}
	if err != nil {
		return nil, fmt.Errorf("update the usage ledger: %w", err)
	}
	return answer, nil
}

func spendingFrom(ctx context.Context, program string, asked board.Zone, zone *time.Location) (*board.Spending, error) {
	args := []string{SpendingVerb}
	if asked.Known {
		question, err := json.Marshal(board.UsageQuery{Zone: asked})
		if err != nil {
			return nil, err
		}
		args = append(args, string(question))
	}
	spending, err := askChild[board.Spending](ctx, program, args...)
	if err != nil {
		return nil, err
	}
	spending.At = spending.At.In(zone)
	for i := range spending.Days {
		spending.Days[i].Start = spending.Days[i].Start.In(zone)
	}
	return spending, nil
}
