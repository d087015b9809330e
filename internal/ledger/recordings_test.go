package ledger

import (
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/klauspost/compress/zstd"

	"github.com/flocktop/flocktop/internal/board"
)

const recordings = "../monitor/testdata"

// recording is the files that a real agent left, and what the model's server billed.
type recording struct {
	files map[string]string

	Session string `json:"session_id"`
	Tokens  map[string]struct {
		Input  int64 `json:"input_tokens"`
		Write  int64 `json:"cache_creation_input_tokens"`
		Read   int64 `json:"cache_read_input_tokens"`
		Output int64 `json:"output_tokens"`
	} `json:"tokens"`
	Billed map[string]struct {
		Source  string `json:"source"`
		Session string `json:"session"`
		Total   int64  `json:"total"`
	} `json:"billed_tokens"`
}

func eachRecording(t *testing.T, pattern string, test func(*testing.T, *recording)) {
	t.Helper()
	folders, _ := filepath.Glob(filepath.Join(recordings, pattern))
	if len(folders) == 0 {
		t.Fatalf("no recording is %s", pattern)
	}
	for _, folder := range folders {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			t.Parallel()
			d, r := &desk{T: t}, &recording{files: map[string]string{}}
			truth, err := os.ReadFile(filepath.Join(folder, "truth.json"))
			d.must(err)
			d.must(json.Unmarshal(truth, r))
			agentName, _, _ := strings.Cut(filepath.Base(filepath.Dir(folder)), "-")
			home := os.DirFS(filepath.Join(folder, "home"))
			d.must(fs.WalkDir(home, ".", func(name string, entry fs.DirEntry, err error) error {
				if err == nil && entry.Type().IsRegular() {
					var content []byte
					content, err = fs.ReadFile(home, name)
					r.files["."+agentName+"/"+strings.TrimPrefix(name, "."+agentName+"/")] = string(content)
				}
				return err
			}))
			test(t, r)
		})
	}
}

func (r *recording) readWhole(t *testing.T) *desk {
	t.Helper()
	d := newDesk(t)
	for name, content := range r.files {
		d.append(name, content)
	}
	d.update()
	return d
}

func TestClaudeIsCountedAsBilled(t *testing.T) {
	eachRecording(t, "claude-*/*", func(t *testing.T, r *recording) {
		var want int64
		for kind, n := range r.Tokens {
			if kind != "side_requests" {
				want += n.Input + n.Write + n.Read + n.Output
			}
		}
		if strings.HasSuffix(t.Name(), "/compacted") { // the one side request that is recorded
			want += 7 + 3
		}
		equal(t, "tokens", r.readWhole(t).totals(board.BySession)["claude:"+r.Session], want)
	})
}

func (r *recording) billedBySession() map[string]int64 {
	want := map[string]int64{}
	for _, thread := range r.Billed {
		if thread.Source != "thread_title" && thread.Total > 0 { // titles are recorded nowhere
			want["codex:"+thread.Session] += thread.Total
		}
	}
	return want
}

func TestCodexIsCountedAsBilledWhereverItsFilesGo(t *testing.T) {
	eachRecording(t, "codex-*/*", func(t *testing.T, r *recording) {
		d := r.readWhole(t)
		equal(t, "tokens", d.totals(board.BySession), r.billedBySession())
		before := d.reports()

		packer, err := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1))
		d.must(err)
		for name, content := range r.files {
			if strings.Contains(name, "rollout-") && strings.HasSuffix(name, ".jsonl") {
				d.append(".codex/archived_sessions/"+filepath.Base(name)+".zst", string(packer.EncodeAll([]byte(content), nil)))
				d.must(os.Remove(d.path(name)))
			}
		}
		d.update()
		equal(t, "after archiving", d.reports(), before)
		d.state = t.TempDir()
		d.update()
		equal(t, "from the archives alone", d.reports(), before)
	})
}

// readInPieces writes the files a few bytes at a time, and updates the ledger in between.
func (r *recording) readInPieces(t *testing.T, seed uint64) *desk {
	t.Helper()
	dice, d, rest := rand.New(rand.NewPCG(seed, 0)), newDesk(t), maps.Clone(r.files)
	d.limits = limits{stride: 1 + dice.Int64N(4000), entries: 1 + dice.IntN(8), files: 1 + dice.IntN(3)}
	for len(rest) > 0 {
		for _, name := range slices.Sorted(maps.Keys(rest)) {
			cut := min(dice.IntN(len(r.files[name])/3+2), len(rest[name]))
			if strings.HasSuffix(name, ".zst") { // an archive appears whole
				cut = len(rest[name])
			}
			d.append(name, rest[name][:cut])
			if rest[name] = rest[name][cut:]; rest[name] == "" {
				delete(rest, name)
			}
		}
		d.update()
	}
	return d
}

func TestAnyPiecesEqualTheWhole(t *testing.T) {
	test := func(t *testing.T, r *recording) {
		want := r.readWhole(t).reports()
		if want[0].Total.Total() == 0 {
			t.Fatal("nothing was read")
		}
		for seed := range uint64(2) {
			equal(t, "reports", r.readInPieces(t, seed).reports(), want)
		}
	}
	for _, name := range []string{"cleared", "compacted", "forked", "renamed", "resumed", "subagent-done", "two-in-one-folder"} {
		eachRecording(t, "claude-*/"+name, test)
	}
	for _, name := range []string{"approvals", "legacy-history", "lifecycle", "subagents"} {
		eachRecording(t, "codex-*/"+name, test)
	}
	t.Run("running totals alone", func(t *testing.T) {
		eachRecording(t, "codex-*/legacy-history", func(t *testing.T, r *recording) {
			for name, content := range maps.Clone(r.files) {
				if strings.HasSuffix(name, ".zst") {
					unpacker, _ := zstd.NewReader(nil)
					plain, _ := unpacker.DecodeAll([]byte(content), nil)
					delete(r.files, name)
					name, content = strings.TrimSuffix(name, ".zst"), string(plain)
				}
				r.files[name] = regexp.MustCompile(`.*"type":"token_usage_record".*\n`).ReplaceAllString(content, "")
			}
			equal(t, "tokens", r.readWhole(t).totals(board.BySession), r.billedBySession())
			test(t, r)
		})
	})
}

func TestACopyCountsUntilItsOriginIsRead(t *testing.T) {
	eachRecording(t, "claude-*/forked", func(t *testing.T, r *recording) {
		want := r.readWhole(t).report(board.UsageQuery{By: board.BySession}, noon.Location())
		d := newDesk(t)
		for _, fork := range []bool{true, false} {
			for name, content := range r.files {
				if strings.Contains(name, r.Session) == fork {
					d.append(name, content)
				}
			}
			d.update()
			equal(t, "total", d.report(board.UsageQuery{By: board.ByAgent}, noon.Location()).Total, want.Total)
		}
		equal(t, "sessions", d.totals(board.BySession), totalsOf(want))
	})
}
