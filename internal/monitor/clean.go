package monitor

import (
	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/text"
)

// clean makes all of a session's text safe to print, whichever reader it came
// from. What a reader may still hold is copied first.
func (m *Monitor) clean(s *board.Session) {
	for _, name := range []*string{&s.ID, &s.Parent, &s.Cwd, &s.Project, &s.Branch, &s.Model, &s.Version, &s.Transcript} {
		*name = text.Name(*name)
	}
	setup := &s.Setup
	for _, value := range []*string{&setup.Gateway.Value, &setup.Relay.Value, &setup.Home.Value, &setup.Harness.Value, &setup.Mode.Value, &setup.App} {
		*value = m.safe.Line(*value, agent.MaxLine)
	}
	s.Title, s.LastAction = m.safe.Line(text.WithoutKeys(s.Title), agent.MaxLine), m.safe.Line(s.LastAction, agent.MaxLine)
	s.LastPrompt, s.LastReply = m.safe.Block(text.WithoutKeys(s.LastPrompt), agent.MaxMessage), m.safe.Block(text.WithoutKeys(s.LastReply), agent.MaxMessage)
	if p := s.Prompt; p != nil {
		p.Text, p.Detail = m.safe.Block(p.Text, agent.MaxPrompt), m.safe.Block(p.Detail, agent.MaxPrompt)
		p.Options, p.Questions = agent.CleanOptions(p.Options), agent.CleanQuestions(p.Questions)
	}
	if t := s.Terminal; t != nil {
		t.Server, t.Location = text.Name(t.Server), text.Name(t.Location)
	}
	for i := range s.Evidence {
		s.Evidence[i].Saw = m.safe.Line(s.Evidence[i].Saw, agent.MaxMessage)
	}
	m.cleanSubagents(s.Subagents)
}

func (m *Monitor) cleanSubagents(subagents []board.Subagent) {
	for i := range subagents {
		sub := &subagents[i]
		sub.ID, sub.Name, sub.Task = text.Name(sub.ID), m.safe.Line(sub.Name, agent.MaxLine), m.safe.Line(text.WithoutKeys(sub.Task), agent.MaxLine)
		sub.Model, sub.Transcript = text.Name(sub.Model), text.Name(sub.Transcript)
		m.cleanSubagents(sub.Subagents)
	}
}
