package store

import (
	"bytes"
	"reflect"
	"testing"
	"time"
)

type inner struct {
	Depth int8
	note  string
}

type everything struct {
	inner
	Text          string
	Done          bool
	Signed        int64
	Unsigned      uint64
	Share         float64
	UTC, Local    time.Time
	Never         time.Time
	Bytes         []byte
	Absent, Empty []string
	Pair          [2]uint8
	Next          *everything
	ByKey         map[[2]int]map[string]inner

	own  inner
	when time.Time
}

func sample() everything {
	return everything{
		inner: inner{Depth: -3}, Text: "not UTF-8: \xff", Done: true, Signed: -1 << 63, Unsigned: 1<<64 - 1, Share: 0.1,
		UTC: now.Add(1), Local: time.Unix(1_800_000_000, 5), Bytes: []byte{0, 255}, Empty: []string{}, Pair: [2]uint8{1, 200},
		Next:  &everything{Absent: []string{"", "a"}},
		ByKey: map[[2]int]map[string]inner{{1, 2}: {"a": {Depth: 1}, "b": {}, "c": {Depth: 3}}, {0, 0}: nil, {-1, 0}: {}},
	}
}

func TestPackKeepsExportedFieldsAndOnlyThose(t *testing.T) {
	saved := sample()
	saved.note, saved.own, saved.when = "secret", inner{Depth: 1, note: "secret"}, now
	data, err := pack(&saved)
	must(t, err)
	got, want := everything{own: inner{Depth: 7}}, sample()
	want.own.Depth = 7
	if must(t, unpack(data, &got)); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
	for range 20 { // maps come in another order each time
		if again, _ := pack(&got); !bytes.Equal(again, data) {
			t.Fatalf("the same value gave %q, and then %q", data, again)
		}
	}
	for n := range data {
		if unpack(data[:n], new(everything)) == nil {
			t.Errorf("%d of %d bytes were taken for the whole", n, len(data))
		}
	}
}

func TestPackRefusesWhatItCouldNotGiveBack(t *testing.T) {
	if _, err := pack(&struct{ Value any }{1}); err == nil {
		t.Error("an interface was packed")
	}
}

func FuzzUnpackedPacksAgain(f *testing.F) {
	seed, _ := pack(new(sample()))
	f.Add(seed)
	f.Fuzz(func(t *testing.T, data []byte) {
		var first, second everything
		if unpack(data, &first) != nil {
			return
		}
		once, err := pack(&first)
		must(t, err)
		must(t, unpack(once, &second))
		if twice, _ := pack(&second); !bytes.Equal(once, twice) {
			t.Errorf("%q became %q", once, twice)
		}
	})
}
