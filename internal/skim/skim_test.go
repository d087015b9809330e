package skim

import (
	"bytes"
	"encoding/json"
	"errors"
	"strconv"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// skimmed builds, with a cursor, the tree that the standard decoder would.
func skimmed(c *Cursor) any {
	switch c.Peek() {
	case '{':
		object := map[string]any{}
		for name := range c.Members() {
			object[Text([]byte(`"`+string(name)+`"`))] = skimmed(c)
		}
		return object
	case '[':
		array := []any{}
		for range c.Elements() {
			array = append(array, skimmed(c))
		}
		return array
	case '"':
		return c.Text()
	case 't', 'f':
		return c.Bool()
	case 'n':
		c.Raw()
		return nil
	}
	return json.Number(c.Raw())
}

func FuzzAgreesWithDecoder(f *testing.F) {
	for _, seed := range []string{
		`{"type":"assistant","message":{"content":[{"text":"a \"}]\" b"}],"usage":{"input_tokens":12}}}`,
		" { \"a\" :\t[ 1 , { } , [ ] , null ] ,\r\n\"b\" : true } ", `{"a":"\\","b":"\\\"","":false}`,
		`{"\u0061":1,"a":2}`, `["\ud83d\ude00","\ud83d x","\udc00\ud83d","\u0000"]`, "\"a\xffb\xe2\x82\"",
		`[-1,1.5,1e3,0]`, `42`, `9223372036854775807`, `9223372036854775808`, `18446744073709551617`,
		``, `{`, `{"a"`, `{"a":`, `{"a":"b\`, `[1,`, `{"a" 1}`, `}`, `[,]`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		c := New(data)
		got, raw, count := skimmed(c), New(data).Raw(), New(data).Count()
		New(data).Find("a", "b").Time()
		if !json.Valid(data) {
			return // it only has to end, without a panic
		}
		var want any
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.UseNumber()
		if err := decoder.Decode(&want); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, got); diff != "" || c.Err() != nil {
			t.Errorf("error %v; -decoded +skimmed:\n%s", c.Err(), diff)
		}
		if !bytes.Equal(raw, bytes.TrimSpace(data)) {
			t.Errorf("Raw = %q", raw)
		}
		wantCount, err := strconv.ParseInt(string(raw), 10, 64)
		if err != nil || wantCount < 0 {
			wantCount = 0
		}
		if count != wantCount {
			t.Errorf("Count = %d, want %d", count, wantCount)
		}
	})
}

const line = `{"skip":[{"id":"no"},"}"],"message":{"id":"m1","n":12},"at":"2026-03-01T10:00:00+02:00"}`

func TestFind(t *testing.T) {
	c := New([]byte(line))
	for _, tc := range []struct {
		path []string
		want string // empty if there is none
	}{
		{[]string{"message", "n"}, `12`},
		{[]string{"message", "id"}, `"m1"`},
		{[]string{"id"}, ""},
		{[]string{"skip", "id"}, ""},
		{[]string{"message", "at"}, ""},
	} {
		found := c.Find(tc.path...)
		if got := string(found.Raw()); got != tc.want || (found.Err() != nil) != (tc.want == "") {
			t.Errorf("Find(%q) = %q, %v; want %q", tc.path, got, found.Err(), tc.want)
		}
	}
	if got, want := c.Find("at").Time(), time.Date(2026, 3, 1, 8, 0, 0, 0, time.UTC); !got.Equal(want) {
		t.Errorf("Time = %v, want %v", got, want)
	}
}

func TestWrongTypeIsZeroAndSkipped(t *testing.T) {
	for name, isZero := range map[string]func(*Cursor) bool{
		"Word":  func(c *Cursor) bool { return c.Word() == nil },
		"Text":  func(c *Cursor) bool { return c.Text() == "" },
		"Bool":  func(c *Cursor) bool { return !c.Bool() },
		"Count": func(c *Cursor) bool { return c.Count() == 0 },
		"Time":  func(c *Cursor) bool { return c.Time().IsZero() },
	} {
		c, zeros := New([]byte(`[{"a":"1"},[true],null,-1]`)), 0
		for range c.Elements() {
			if isZero(c) {
				zeros++
			}
		}
		if zeros != 4 || c.Err() != nil {
			t.Errorf("%s gave %d zeros of 4, and error %v", name, zeros, c.Err())
		}
	}
}

func TestEveryCutLineIsAnError(t *testing.T) {
	for n := range len(line) + 1 {
		c, members := New([]byte(line[:n])), 0
		for range c.Members() {
			members++
		}
		if whole := n == len(line); errors.Is(c.Err(), ErrSyntax) == whole || whole && members != 3 {
			t.Errorf("%s: %d members, error %v", line[:n], members, c.Err())
		}
	}
}

func TestSkimmingDoesNotAllocate(t *testing.T) {
	data, id := []byte(line), "m1"
	if n := testing.AllocsPerRun(10, func() { Set(&id, New(data).Find("message", "id").Word()) }); n > 0 || id != "m1" {
		t.Errorf("read %q with %v allocations", id, n)
	}
}
