package fleet

import (
	"reflect"
	"slices"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/text"
)

// The longest texts, in bytes. A prompt that is cut here is still longer than board.MaxPrompt, and so cannot be allowed.
const (
	longestLine  = 8 << 10
	longestBlock = 2 * board.MaxPrompt
)

// cleaner makes what a host has sent fit for our board, in place. It walks every
// field by reflection, so that one which is added later cannot be forgotten.
type cleaner struct {
	host  string
	ahead time.Duration // taken off each time
	// longBlocks keeps texts of several lines whole, for a reply that is shown and let go.
	longBlocks bool
	size       int // of all that it has cleaned, in bytes of memory
}

// clean takes a pointer.
func (c *cleaner) clean(value any) { c.walk(reflect.ValueOf(value), nil, "") }

func (c *cleaner) walk(v reflect.Value, owner reflect.Type, field string) {
	switch v.Kind() {
	case reflect.String:
		v.SetString(c.text(v.String(), owner, field))
		c.size += v.Len()
	case reflect.Bool:
		switch field {
		case "Remote":
			v.SetBool(true)
		case "Stale", "Own":
			v.SetBool(false)
		}
	case reflect.Int, reflect.Int64:
		if field != "ExitCode" {
			v.SetInt(min(max(v.Int(), 0), largestCount))
		}
	case reflect.Float64:
		v.SetFloat(min(max(v.Float(), 0), largestAmount))
	case reflect.Pointer:
		if !v.IsNil() {
			c.size += int(v.Type().Elem().Size())
			c.walk(v.Elem(), owner, field)
		}
	case reflect.Slice:
		c.size += v.Len() * int(v.Type().Elem().Size())
		for i := range v.Len() {
			c.walk(v.Index(i), owner, field)
		}
	case reflect.Map:
		c.walkMap(v)
	case reflect.Struct:
		c.walkStruct(v)
	}
}

// No figure is negative, and none so large that a sum over hosts overflows.
const (
	largestCount  = 1 << 52
	largestAmount = 1e12
)

func (c *cleaner) walkStruct(v reflect.Value) {
	if at, ok := reflect.TypeAssert[*time.Time](v.Addr()); ok {
		if !at.IsZero() {
			*at = at.Add(-c.ahead).Local()
		}
		return
	}
	for i, t := 0, v.Type(); i < t.NumField(); i++ {
		if field := v.Field(i); field.CanSet() {
			c.walk(field, t, t.Field(i).Name)
		}
	}
}

func (c *cleaner) walkMap(v reflect.Value) {
	if v.IsNil() {
		return
	}
	cleaned := reflect.MakeMap(v.Type())
	for key, value := range v.Seq2() {
		pair := []reflect.Value{reflect.New(key.Type()).Elem(), reflect.New(value.Type()).Elem()}
		for i, from := range []reflect.Value{key, value} {
			pair[i].Set(from)
			c.walk(pair[i], nil, "")
		}
		cleaned.SetMapIndex(pair[0], pair[1])
	}
	v.Set(cleaned)
}

func (c *cleaner) text(s string, owner reflect.Type, field string) string {
	switch {
	case field == "Host", field == "Remote": // whatever it calls itself, it speaks only for itself
		return c.host
	case s == "":
		return s
	case !hasLines(owner, field):
		return text.Cut(text.Name(text.Cut(s, longestLine)), longestLine)
	case c.longBlocks:
		return text.Visible(s)
	}
	return text.Visible(text.Cut(s, longestBlock))
}

// hasLines reports whether a field may hold several lines.
func hasLines(owner reflect.Type, field string) bool {
	switch owner {
	case reflect.TypeFor[board.Session]():
		return field == "LastPrompt" || field == "LastReply"
	case reflect.TypeFor[board.Prompt]():
		return field == "Text" || field == "Detail"
	case reflect.TypeFor[board.Entry](), reflect.TypeFor[board.CallResult](), reflect.TypeFor[board.Choice]():
		return field == "Text"
	case reflect.TypeFor[board.ToolCall]():
		return field == "Output" || field == "Command" || field == "Match"
	case reflect.TypeFor[board.Delegation]():
		return field == "Goal" || field == "Result"
	case reflect.TypeFor[Failure]():
		return field == "Message"
	}
	return false
}

// session also puts the host's name before each id.
func (c *cleaner) session(s *board.Session) {
	c.clean(s)
	c.size += int(reflect.TypeFor[board.Session]().Size())
	s.ID, s.Parent, s.SubagentOf = board.OnHost(c.host, s.ID), c.qualify(s.Parent), ""
	s.State = knownState(s.State)
	if s.State != board.Waiting {
		s.Prompt = nil
	}
	knownStates(s.Subagents)
}

func (c *cleaner) qualify(id string) string {
	if id == "" {
		return ""
	}
	return board.OnHost(c.host, id)
}

func knownState(state board.State) board.State {
	if slices.Contains(board.States(), state) {
		return state
	}
	return board.Unknown
}

func knownStates(subagents []board.Subagent) {
	for i := range subagents {
		subagents[i].State = knownState(subagents[i].State)
		knownStates(subagents[i].Subagents)
	}
}

func (c *cleaner) rest(r *Rest) {
	c.clean(r)
	r.Leftovers = slices.DeleteFunc(r.Leftovers, func(l board.Leftover) bool { return len(l.Processes) == 0 })
	for i := range r.Leftovers {
		r.Leftovers[i].Session = c.qualify(r.Leftovers[i].Session)
	}
}

func (c *cleaner) reply(r *Reply) {
	// A day begins where its host's calendar says, and a period is the one that was asked for.
	session, spending, usage := r.Session, r.Spending, r.Usage
	r.Session, r.Spending, r.Usage = nil, nil, nil
	c.clean(r)
	if session != nil {
		c.session(session)
	}
	calendar := cleaner{host: c.host}
	if calendar.clean(spending); spending != nil {
		spending.At = spending.At.Add(-c.ahead)
	}
	calendar.clean(usage)
	r.Session, r.Spending, r.Usage, r.Started = session, spending, usage, c.qualify(r.Started)
	if r.Leftover != nil {
		r.Leftover.Session = c.qualify(r.Leftover.Session)
	}
}
