package transcript

// Tokens are counted as flocktop reports them: the four do not overlap.
type Tokens struct {
	Input      int64 `json:"input"`
	CacheWrite int64 `json:"cache_write"`
	CacheRead  int64 `json:"cache_read"`
	Output     int64 `json:"output"`
}

// Add adds more tokens.
func (t *Tokens) Add(more Tokens) {
	t.Input += more.Input
	t.CacheWrite += more.CacheWrite
	t.CacheRead += more.CacheRead
	t.Output += more.Output
}

// sent is the size of the requests, cached or not.
func (t *Tokens) sent() int64 { return t.Input + t.CacheWrite + t.CacheRead }

const (
	freshContext = 18_000  // the system prompt and the tools
	fullContext  = 160_000 // where the agent compacts
)

// bill invents the usage of one reply and counts it.
func (t *Transcript) bill() Tokens {
	if t.context > fullContext {
		t.format.compact()
		t.context = 0
	}
	reply := Tokens{
		Input:      1 + t.dice.Int64N(10),
		CacheWrite: 300 + t.dice.Int64N(3000),
		CacheRead:  t.context,
		Output:     40 + t.dice.Int64N(800),
	}
	if t.context == 0 {
		reply.CacheWrite = freshContext
	}
	t.context = reply.sent()
	t.Tokens.Add(reply)
	return reply
}
