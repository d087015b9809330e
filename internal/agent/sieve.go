package agent

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"strings"
	"unicode"

	"github.com/flocktop/flocktop/internal/proc"
)

// Clued is an Agent that need not be asked about every process.
type Clued interface {
	// Clues are words, one of which begins the name of each of its processes. For an
	// interpreter, it begins a part of the path of the executable or of the script instead.
	Clues() []string
}

// Clues implements Clued, for an agent that goes by this identity alone.
func (id *Identity) Clues() []string {
	clues := slices.Concat(id.Names, id.Common, id.Titles)
	for _, path := range id.Paths {
		clue := "" // which fits every process
		// Only after a slash is it certain that a part begins.
		_, below, _ := strings.Cut(path, "/")
		for part := range strings.SplitSeq(below, "/") {
			if part != "" && part[0] != '*' && (clue == "" || !isEverywhere(part)) {
				clue = part
			}
		}
		clues = append(clues, clue)
	}
	return clues
}

func isEverywhere(part string) bool {
	return slices.Contains([]string{"bin", "dist", "node", "node_modules", "index.js", "cli", "cli.js"}, strings.TrimSuffix(part, "$"))
}

// Sieve finds the agents' processes among thousands. It asks only the agents
// that have a clue with the same first letters.
type Sieve struct {
	agents  []Agent
	byFirst [letters][]clue
	thirds  [letters][letters]uint32 // by the first two letters, a bit for each third one that a clue allows
	always  agentSet
	// runtimes has the last interpreter that was seen, by the first letter of its name.
	runtimes [letters]struct {
		exe      string
		suspects agentSet
	}
}

type clue struct {
	start, mask uint64 // its first letters, packed, and the bits that they take
	length      int
	whole       bool // it is so short that a further letter makes another word
	agent       agentSet
}

const (
	// letters is how many values the low bits of a letter have, which are the same in either case.
	letters = 32
	// compared is how much of a clue must fit: well short of where the kernel cuts a name.
	compared = 8
	// shortWord is the length up to which a clue begins many other programs' names.
	shortWord = 3
)

// pack puts a word's first letters into one number, whatever their case, so that one comparison tries a clue.
// Some punctuation comes out alike, which costs only a needless question to an agent.
func pack(word string) (packed uint64) {
	const lowerCase = 0x2020202020202020
	if len(word) >= compared {
		return binary.LittleEndian.Uint64([]byte(word[:compared])) | lowerCase
	}
	for i := range len(word) {
		packed |= uint64(word[i]) << (8 * i)
	}
	return packed | lowerCase
}

// agentSet has a bit for each agent. The last stands for all the rest.
type agentSet uint64

const lastInSet = 63

// NewSieve returns a sieve in which the first agent that knows a process gets it.
func NewSieve(agents []Agent) *Sieve {
	s := &Sieve{agents: agents}
	for i, a := range agents {
		member := agentSet(1) << min(i, lastInSet)
		clued, ok := a.(Clued)
		if !ok {
			s.always |= member
			continue
		}
		for _, word := range clued.Clues() {
			s.add(word, member)
		}
	}
	return s
}

func (s *Sieve) add(word string, member agentSet) {
	word, _, open := strings.Cut(strings.TrimLeft(word, "."), "*")
	if word = strings.TrimSuffix(word, "$"); word == "" {
		s.always |= member
		return
	}
	length := min(len(word), compared)
	mask := uint64(math.MaxUint64) >> (8 * (compared - length))
	c := clue{start: pack(word) & mask, mask: mask, length: length, whole: !open && length <= shortWord, agent: member}
	first := word[0] % letters
	if !slices.Contains(s.byFirst[first], c) {
		s.byFirst[first] = append(s.byFirst[first], c)
	}
	for second := range letters {
		switch {
		case length > 1 && int(word[1]%letters) != second:
		case length > 2:
			s.thirds[first][second] |= 1 << (word[2] % letters)
		default:
			s.thirds[first][second] = math.MaxUint32
		}
	}
}

// Members returns each agent's live processes that this user owns.
func (s *Sieve) Members(processes []*proc.Process) [][]Member {
	members := make([][]Member, len(s.agents))
	for _, p := range processes {
		if i, role := s.recognise(p); role != Stranger && !p.Defunct && !p.IsCopy() && p.Mine() {
			members[i] = append(members[i], Member{Process: p, Role: role})
		}
	}
	return members
}

func (s *Sieve) recognise(p *proc.Process) (index int, role Role) {
	suspects := s.always | s.beginning(p.Name)
	if IsRuntime(p.Name) {
		args, exe := p.Args(), p.Exe()
		entry, _ := Entry(args)
		suspects |= s.along(entry) | s.alongRuntime(p.Name, exe)
		if program := first(args); program != p.Name && program != exe {
			suspects |= s.along(slashed(program))
		}
	}
	if file := linkedTo(p); file != "" {
		suspects |= s.along(slashed(file))
	}
	for ; suspects != 0; suspects &= suspects - 1 {
		for i := bits.TrailingZeros64(uint64(suspects)); i < len(s.agents); i++ {
			if role := s.agents[i].Role(p); role != Stranger {
				return i, role
			}
			if i < lastInSet {
				break
			}
		}
	}
	return 0, Stranger
}

func (s *Sieve) beginning(word string) agentSet {
	if len(word) > 2 && word[0] != '.' && s.thirds[word[0]%letters][word[1]%letters]>>(word[2]%letters)&1 == 0 {
		return 0
	}
	return s.compare(word)
}

func (s *Sieve) compare(word string) (suspects agentSet) {
	for word != "" && word[0] == '.' {
		word = word[1:]
	}
	if word == "" {
		return 0
	}
	packed, clues := pack(word), s.byFirst[word[0]%letters]
	for i := range clues {
		if c := &clues[i]; packed&c.mask == c.start && (!c.whole || len(word) <= c.length || !unicode.IsLetter(rune(word[c.length]))) {
			suspects |= c.agent
		}
	}
	return suspects
}

// along takes a path with forward slashes.
func (s *Sieve) along(path string) agentSet {
	suspects := s.beginning(path)
	for {
		end := strings.IndexByte(path, '/')
		if end < 0 {
			return suspects
		}
		path = path[end+1:]
		suspects |= s.beginning(path)
	}
}

// alongRuntime spares the walk along an interpreter's own path, which most of its processes share.
func (s *Sieve) alongRuntime(name, exe string) agentSet {
	last := &s.runtimes[name[0]%letters]
	if last.exe != exe {
		last.exe, last.suspects = exe, s.along(slashed(exe))
	}
	return last.suspects
}
