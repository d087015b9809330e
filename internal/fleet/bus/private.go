package bus

import (
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/fleet"
)

// withheld stands for a text whose absence would mean something else.
const withheld = "(not shared)"

// withoutText is all that leaves a host which does not share text. It lists
// what is kept, so that a field which is added to a board stays at home.
func withoutText(b *board.Board) *board.Board {
	bare := &board.Board{At: b.At}
	for i := range b.Sessions {
		bare.Sessions = append(bare.Sessions, bareSession(&b.Sessions[i]))
	}
	for i := range b.Leftovers {
		bare.Leftovers = append(bare.Leftovers, bareLeftover(&b.Leftovers[i]))
	}
	for _, limit := range b.Limits {
		bare.Limits = append(bare.Limits, board.Limit{
			Agent: limit.Agent, Length: limit.Length, Scope: limit.Scope, UsedPercent: limit.UsedPercent, ResetsAt: limit.ResetsAt, SeenAt: limit.SeenAt,
		})
	}
	for _, problem := range b.Problems { // a message may quote what could not be read
		bare.Problems = append(bare.Problems, board.Problem{Source: problem.Source, Message: "`flocktop doctor` on that host says what is wrong"})
	}
	return bare
}

func bareSession(s *board.Session) board.Session {
	bare := board.Session{
		Withheld: true, ID: s.ID, Agent: s.Agent, Parent: s.Parent, PID: s.PID, LauncherPID: s.LauncherPID, Link: s.Link,
		State: s.State, Reason: s.Reason, Since: s.Since, Unseen: s.Unseen, Hidden: s.Hidden, Dormant: s.Dormant,
		Project: s.Project, Branch: s.Branch, Name: s.Name, Model: s.Model, Version: s.Version,
		Setup:     board.Setup{Mode: s.Setup.Mode, ApprovalsOff: s.Setup.ApprovalsOff, App: s.Setup.App},
		StartedAt: s.StartedAt, LastActive: s.LastActive, LastTurn: s.LastTurn, Failures: s.Failures, Health: s.Health,
		Todo: s.Todo, Usage: s.Usage, Context: s.Context, CPUPercent: s.CPUPercent, RSSBytes: s.RSSBytes, Ports: s.Ports,
		Subagents: bareSubagents(s.Subagents),
	}
	if t := s.Terminal; t != nil {
		bare.Terminal = &board.Terminal{Kind: t.Kind, Pane: t.Pane, TTY: t.TTY}
	}
	if r := s.Run; r != nil {
		bare.Run = &board.Run{ID: r.ID, Status: r.Status, AllowWrites: r.AllowWrites, ExitCode: r.ExitCode}
	}
	return bare
}

func bareSubagents(subagents []board.Subagent) []board.Subagent {
	bare := subagents[:0:0]
	for i := range subagents {
		s := &subagents[i]
		bare = append(bare, board.Subagent{
			ID: s.ID, State: s.State, Outcome: s.Outcome, Usage: s.Usage, Model: s.Model,
			StartedAt: s.StartedAt, LastActive: s.LastActive, Todo: s.Todo, Subagents: bareSubagents(s.Subagents),
		})
	}
	return bare
}

func bareLeftover(l *board.Leftover) board.Leftover {
	bare := board.Leftover{Agent: l.Agent, Session: l.Session, Reason: l.Reason, Evidence: withheld, Kept: l.Kept}
	if l.Doubt != "" {
		bare.Doubt = withheld
	}
	for _, p := range l.Processes {
		bare.Processes = append(bare.Processes, board.Process{
			PID: p.PID, PPID: p.PPID, Start: p.Start, StartedAt: p.StartedAt, Command: withheld,
			CPUPercent: p.CPUPercent, RSSBytes: p.RSSBytes, Ports: p.Ports, Defunct: p.Defunct,
		})
	}
	return bare
}

// bareReply is withoutText for the replies that such a host gives, which are of figures.
func bareReply(r *fleet.Reply) fleet.Reply {
	bare := fleet.Reply{Protocol: r.Protocol}
	if r.Failure != nil {
		bare.Failure = &fleet.Failure{Kind: r.Failure.Kind, Message: askUsage}
	}
	if s := r.Spending; s != nil {
		bare.Spending = &board.Spending{
			At: s.At, Today: s.Today, LastHour: s.LastHour, Days: s.Days, Agents: s.Agents, Unread: s.Unread, Problems: bareProblems(s.Problems),
		}
	}
	if u := r.Usage; u != nil {
		bare.Usage = &board.UsageReport{UsageQuery: u.UsageQuery, Total: u.Total, Unpriced: u.Unpriced, Problems: bareProblems(u.Problems)}
		for _, row := range u.Rows {
			bare.Usage.Rows = append(bare.Usage.Rows, board.UsageRow{Key: row.Key, Usage: row.Usage})
		}
	}
	return bare
}

const askUsage = "`flocktop usage` on that host says what is wrong"

func bareProblems(problems []string) []string {
	if len(problems) == 0 {
		return nil
	}
	return []string{askUsage}
}
