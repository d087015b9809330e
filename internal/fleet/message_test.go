package fleet

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/demo"
	"github.com/flocktop/flocktop/internal/display"
	wirejson "github.com/flocktop/flocktop/internal/wire"
)

var update = flag.Bool("update", false, "add the new fields to testdata/protocol1.txt")

// fieldsOf lists each field that can travel in a type, with the kind that it travels as.
func fieldsOf(t reflect.Type, path string, seen map[reflect.Type]bool) (fields []string) {
	switch {
	case t == reflect.TypeFor[time.Time]():
		return []string{path + " time"}
	case t.Kind() == reflect.Pointer:
		return fieldsOf(t.Elem(), path, seen)
	case t.Kind() == reflect.Slice, t.Kind() == reflect.Map:
		return fieldsOf(t.Elem(), path+"[]", seen)
	case t.Kind() != reflect.Struct:
		return []string{path + " " + t.Kind().String()}
	}
	if fields = []string{path + " " + t.Name()}; !seen[t] {
		seen[t] = true
		for field := range t.Fields() {
			fields = append(fields, fieldsOf(field.Type, t.Name()+"."+field.Name, seen)...)
		}
	}
	return fields
}

func TestNoFieldThatTravelsIsRenamed(t *testing.T) {
	const path = "testdata/protocol1.txt"
	now := fieldsOf(reflect.TypeFor[struct {
		Update  Update
		Request Request
		Reply   Reply
	}](), "", map[reflect.Type]bool{})[1:]
	data, _ := os.ReadFile(path)
	pinned := strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' })
	for _, field := range pinned {
		if !slices.Contains(now, field) {
			t.Errorf("other versions send and expect %q: keep its name with a json tag, or raise Protocol", field)
		}
	}
	all := slices.Compact(slices.Sorted(slices.Values(append(pinned, now...))))
	if *update {
		if err := os.WriteFile(path, []byte(strings.Join(all, "\n")+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	} else if len(all) > len(pinned) {
		t.Error("a new field travels to other hosts. If it may hold text, see that a fleet leaves it out without share_text; then run with -update")
	}
}

func TestABoardArrivesWholeButForItsHost(t *testing.T) {
	sample := demo.Board(noon)
	f, to := joined(nil, nil)
	to.Update("demo", travel(new(Teller).Tell(sample, noon)))
	asJSON := func(b *board.Board) string {
		var out strings.Builder
		for i := range b.Sessions {
			_ = wirejson.Write(&out, wirejson.FromSession(&b.Sessions[i]), false)
		}
		_ = wirejson.Write(&out, wirejson.FromLeftovers(b.Leftovers), false)
		_ = wirejson.Write(&out, wirejson.FromLimits(b.Limits), false)
		return strings.NewReplacer(`"demo/`, `"`, `,"host":"demo"}`, `}`).Replace(out.String())
	}
	if got, want := asJSON(f.Board()), asJSON(sample); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

// poison puts a text in every string of a value, and an item in every list.
func poison(v reflect.Value, s string, depth int) {
	switch kind := v.Kind(); {
	case depth == 0 || !v.CanSet():
	case kind == reflect.String:
		v.SetString(s)
	case kind == reflect.Int, kind == reflect.Int64:
		v.SetInt(-1)
	case kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		poison(v.Elem(), s, depth-1)
	case kind == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		poison(v.Index(0), s, depth-1)
	case kind == reflect.Map:
		value := reflect.New(v.Type().Elem()).Elem()
		poison(value, s, depth-1)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(reflect.ValueOf(s), value)
	case kind == reflect.Struct:
		for i := range v.NumField() {
			poison(v.Field(i), s, depth-1)
		}
	}
}

func TestNoTextOfAHostsReachesTheTerminalRaw(t *testing.T) {
	const nasty = "\x1b]0;x\a\u202e\n"
	var (
		u Update
		r Reply
	)
	poison(reflect.ValueOf(&u).Elem(), nasty, 12)
	poison(reflect.ValueOf(&r).Elem(), nasty, 12)
	u.Protocol, u.Sessions[0].State = Protocol, board.Waiting
	f, to := joined(nil, nil)
	to.Update("gpu", travel(u))
	(&cleaner{host: "gpu", longBlocks: true}).reply(&r)
	b := f.Board()
	data, err := Encode(struct {
		Board *board.Board
		Reply Reply
	}{b, r})
	if all := string(data); err != nil || strings.Contains(all, `\u001b`) || strings.Contains(all, "\u202e") || strings.Count(all, "␛") < 150 {
		t.Fatalf("%v: %s", err, all)
	}
	s, l := b.Sessions[0], b.Leftovers[0]
	if strings.Contains(s.Title+s.ID+l.Root().Command, "\n") || !strings.HasSuffix(s.Prompt.Text, "\n") || s.PID != 0 {
		t.Errorf("lines and figures: %+v", s)
	}
	if hosts := []string{s.Host, s.Terminal.Remote, s.Processes[0].Remote, l.Host, l.Root().Remote, b.Limits[0].Host, b.Problems[0].Host}; !s.Remote || len(slices.Compact(hosts)) != 1 || s.Host != "gpu" {
		t.Errorf("it speaks for %q", hosts)
	}
}

func TestWhatAHostSendsIsBounded(t *testing.T) {
	for what, data := range map[string]string{
		"nulls":   `{"Sessions":[null` + strings.Repeat(",null", maxObjects+1) + `]}`,
		"nesting": `{"Sessions":[` + strings.Repeat(`{"Subagents":[`, maxNesting) + strings.Repeat(`]}`, maxNesting) + `]}`,
		"length":  `{"X":"` + strings.Repeat("x", MaxMessage) + `"}`,
	} {
		if _, err := Decode[Update]([]byte(data)); !errors.Is(err, ErrTooLarge) {
			t.Errorf("%s: %v", what, err)
		}
	}
	if u, err := Decode[Update]([]byte(`{"Protocol":1,"New":{"a":[1]},"Gone":["` + strings.Repeat(`[\",`, 2*maxObjects) + `"]}`)); err != nil || len(u.Gone) != 1 {
		t.Errorf("a new field, and brackets in a text: %v", err)
	}

	f, to := joined(nil, nil)
	long := asking("long", 1)
	long.Prompt.Text = strings.Repeat("x", 1<<20)
	to.Update("gpu", whole(long))
	if p := f.Board().Sessions[0].Prompt; !p.IsCut() || len(p.Text) > 3*board.MaxPrompt {
		t.Errorf("a prompt of %d bytes is kept", len(p.Text))
	}
	for _, text := range []string{"", long.Prompt.Text} {
		to.Update("gpu", whole())
		for i := range maxSessions + 1 {
			to.Update("gpu", Update{Protocol: Protocol, Sessions: []board.Session{{ID: fmt.Sprint(i), LastReply: text[:len(text)/100]}}})
		}
		if b := f.Board(); len(b.Sessions) > maxSessions || len(b.Sessions)*len(text)/100 > maxHeld || len(b.Problems) != 1 {
			t.Errorf("it holds %d sessions, with the problems %v", len(b.Sessions), b.Problems)
		}
	}
}

func FuzzAnyUpdateCanBeDrawn(f *testing.F) {
	var poisoned Update
	poison(reflect.ValueOf(&poisoned).Elem(), "\x1b", 12)
	poisoned.Protocol = Protocol
	for _, u := range []Update{poisoned, new(Teller).Tell(demo.Board(noon).Filter(func(s *board.Session) bool { return s.Prompt != nil }), noon)} {
		data, _ := Encode(u)
		f.Add(data)
	}
	f.Add([]byte(`{"Protocol":1,"Sessions":[null,{"ID":"/","State":"waiting","Reason":"question","Prompt":{"Questions":[{},{}]},"Resume":{},"Todo":{"Done":99999999999,"Total":1},` +
		`"Context":{"Window":1,"Percent":9999999999}}],"Rest":{"Leftovers":[{},{"Processes":[{}]}],"Limits":[{"UsedPercent":1e300}]}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		u, err := Decode[Update](data)
		if err != nil {
			return
		}
		fleet, to := joined(nil, nil)
		to.Update("gpu", u)
		b, options := fleet.Board(), display.Options{Width: 100, Now: noon}
		var out strings.Builder
		err = errors.Join(display.Table(&out, b, options), display.Leftovers(&out, b.Leftovers, options), display.Limits(&out, b.Limits, options),
			wirejson.Write(io.Discard, wirejson.FromBoard(b), false))
		for i := range b.Sessions {
			err = errors.Join(err, display.Overview(&out, &b.Sessions[i], new(board.Depth), options))
		}
		if err != nil || strings.ContainsAny(out.String(), "\x1b\r\a") {
			t.Errorf("%v: %q", err, out.String())
		}
	})
}
