package usage

import (
	"encoding/binary"
	"hash/fnv"
)

// Seen is a set of response ids, so that a response that a file repeats counts once.
type Seen struct {
	Hashes []byte // eight bytes for each id

	index   map[uint64]struct{}
	lookups int
}

const (
	hashSize = 8
	// indexAfter is the number of lookups after which an index pays for itself.
	// A run that finds only a few new replies just searches the list.
	indexAfter = 32
)

// Add puts an id in the set, and reports whether it is new.
func (s *Seen) Add(id []byte) bool {
	hash := hashOf(id)
	if s.has(hash) {
		return false
	}
	s.Hashes = binary.LittleEndian.AppendUint64(s.Hashes, hash)
	if s.index != nil {
		s.index[hash] = struct{}{}
	}
	return true
}

// Has reports whether an id is in the set.
func (s *Seen) Has(id []byte) bool { return s.has(hashOf(id)) }

func hashOf(id []byte) uint64 {
	hasher := fnv.New64a()
	_, _ = hasher.Write(id)
	return hasher.Sum64()
}

// Rest frees the index after a long read.
func (s *Seen) Rest() { s.index, s.lookups = nil, 0 }

func (s *Seen) has(hash uint64) bool {
	if s.lookups++; s.lookups == indexAfter {
		s.index = make(map[uint64]struct{}, len(s.Hashes)/hashSize)
		for rest := s.Hashes; len(rest) >= hashSize; rest = rest[hashSize:] {
			s.index[binary.LittleEndian.Uint64(rest)] = struct{}{}
		}
	}
	if s.index != nil {
		_, found := s.index[hash]
		return found
	}
	for rest := s.Hashes; len(rest) >= hashSize; rest = rest[hashSize:] {
		if binary.LittleEndian.Uint64(rest) == hash {
			return true
		}
	}
	return false
}
