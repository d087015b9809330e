package model

// Tokens is what one or more replies were billed. The counts do not overlap, and Output includes reasoning.
type Tokens struct {
	Input, CacheWrite, CacheRead, Output int64
}

// Prompt is the size of the request.
func (t Tokens) Prompt() int64 { return t.Input + t.CacheWrite + t.CacheRead }

// Total is the sum of the four counts.
func (t Tokens) Total() int64 { return t.Prompt() + t.Output }

// tokensFor gives each request different counts, so that one counted twice cannot make up for one left out.
func tokensFor(serial int, step Step) Tokens {
	n := int64(serial)
	t := Tokens{Input: 100 + n, CacheWrite: 2000 + 10*n, CacheRead: 30000 + 100*n, Output: 60 + 3*n}
	if step.promptTokens > 0 {
		t.CacheRead = step.promptTokens - t.Input - t.CacheWrite
	}
	return t
}

// purpose is why an agent made a request.
type purpose int

const (
	forTurn purpose = iota
	forSubagent
	forCompaction
	forHousekeeping // such as naming the session; the agents record these nowhere
)

type charge struct {
	session string
	purpose purpose
	tokens  Tokens
}

func (s *Server) bill(c charge) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ledger = append(s.ledger, c)
}

// Billed sums the finished replies to a session and its subagents, and its compactions.
// The session is named by the agent's own id.
func (s *Server) Billed(session string) Tokens {
	return s.billed(func(id string) bool { return id == session })
}

// BilledInAll is Billed for every session together.
func (s *Server) BilledInAll() Tokens { return s.billed(func(string) bool { return true }) }

func (s *Server) billed(wanted func(session string) bool) Tokens {
	s.mu.Lock()
	defer s.mu.Unlock()
	var sum Tokens
	for _, c := range s.ledger {
		if wanted(c.session) && c.purpose != forHousekeeping {
			sum.Input += c.tokens.Input
			sum.CacheWrite += c.tokens.CacheWrite
			sum.CacheRead += c.tokens.CacheRead
			sum.Output += c.tokens.Output
		}
	}
	return sum
}

// LastReply is what the newest reply in a session's own conversation was billed.
func (s *Server) LastReply(session string) Tokens {
	s.mu.Lock()
	defer s.mu.Unlock()
	var last Tokens
	for _, c := range s.ledger {
		if c.session == session && c.purpose == forTurn {
			last = c.tokens
		}
	}
	return last
}
