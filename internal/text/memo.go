package text

// Memo spares a caller that makes the same texts safe again and again. Its zero value is ready.
type Memo struct{ recent, older map[request]string }

type request struct {
	text  string
	limit int
	block bool
}

// Line is the package's Line, with its result remembered.
func (m *Memo) Line(s string, limit int) string { return m.recall(request{s, limit, false}, Line) }

// Block is the package's Block, with its result remembered.
func (m *Memo) Block(s string, limit int) string { return m.recall(request{s, limit, true}, Block) }

func (m *Memo) recall(r request, clean func(string, int) string) string {
	safe, known := m.recent[r]
	if known || r.text == "" {
		return safe
	}
	if safe, known = m.older[r]; !known {
		safe = clean(r.text, r.limit)
	}
	if m.recent != nil {
		m.recent[r] = safe
	}
	return safe
}

// Turn forgets the texts that were not asked for since the last Turn. Before the first, none is kept.
func (m *Memo) Turn() { m.older, m.recent = m.recent, make(map[request]string, len(m.recent)) }
