// Package settings adds flocktop's hooks to an agent's settings file, and takes
// them out again. It changes no other byte.
package settings

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/flocktop/flocktop/internal/skim"

	"github.com/flocktop/flocktop/internal/agent"
)

const byteOrderMark = "\ufeff"

// document is a settings file: {"hooks": {EVENT: [{"hooks": [HANDLER]}]}}.
type document struct {
	mark  string // its byte-order mark, if it has one
	value hujson.Value
	root  *hujson.Object
	style style
}

// The depths of the parts of a document.
const (
	settingDepth = iota + 1
	eventDepth
	groupDepth
	groupFieldDepth
	handlerDepth
	handlerFieldDepth
)

func parse(data []byte) (*document, error) {
	d := new(document)
	if rest, marked := bytes.CutPrefix(data, []byte(byteOrderMark)); marked {
		d.mark, data = byteOrderMark, rest
	}
	if len(bytes.TrimSpace(data)) == 0 {
		data = []byte("{}\n")
	}
	if bytes.IndexByte(data[:min(len(data), 2)], 0) >= 0 || data[0] >= 0xfe {
		return nil, errors.New("it is UTF-16; save it as UTF-8")
	}
	err := skim.CheckDepth(data)
	if err != nil {
		return nil, fmt.Errorf("it %w", err)
	}
	if d.value, err = hujson.Parse(bytes.Clone(data)); err != nil {
		return nil, fmt.Errorf("it is not valid JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	var isObject bool
	if d.root, isObject = d.value.Value.(*hujson.Object); !isObject {
		return nil, errors.New("it is not a JSON object")
	}
	d.style = styleOf(data, d.root)
	return d, d.check()
}

// check refuses a shape in which it is not plain what the agent would read.
func (d *document) check() error {
	hooks := valueOf(d.root, "hooks")
	if hooks == nil {
		return nil
	}
	events, ok := hooks.(*hujson.Object)
	if !ok {
		return errors.New(`its "hooks" is not an object`)
	}
	for _, o := range []*hujson.Object{d.root, events} {
		for i, member := range o.Members {
			if name := nameOf(member); indexOf(o, name) != i && (o == events || name == "hooks") {
				return fmt.Errorf("it has %q twice", name)
			}
		}
	}
	return nil
}

func (d *document) bytes() []byte { return append([]byte(d.mark), d.value.Pack()...) }

// installed is one of flocktop's handlers in a document.
type installed struct {
	agent.HookSlot
	handler *hujson.Object
}

func (h installed) command() string { return textOf(valueOf(h.handler, "command")) }

// ours returns flocktop's handlers, in the order of the file.
func (d *document) ours() []installed {
	events, _ := valueOf(d.root, "hooks").(*hujson.Object)
	if events == nil {
		return nil
	}
	var found []installed
	for _, event := range events.Members {
		for g, group := range elementsOf(event.Value.Value) {
			for i, element := range elementsOf(valueOf(group.Value, "hooks")) {
				if handler, ok := element.Value.(*hujson.Object); ok && programIn(textOf(valueOf(handler, "command"))) != "" {
					found = append(found, installed{agent.HookSlot{Event: nameOf(event), Group: g, Index: i}, handler})
				}
			}
		}
	}
	return found
}

func elementsOf(value hujson.ValueTrimmed) []hujson.Value {
	if array, ok := value.(*hujson.Array); ok {
		return array.Elements
	}
	return nil
}

// install leaves exactly one handler for each entry. One that is there keeps its
// place, and a new one comes last: Codex knows a reviewed hook by its position.
func (d *document) install(entries []agent.HookEntry, command string) error {
	for _, entry := range entries {
		at := slices.IndexFunc(d.ours(), func(h installed) bool { return h.Event == entry.Event })
		var handler *hujson.Object
		if at >= 0 {
			handler = d.ours()[at].handler
		} else if handler = d.addHandler(entry.Event); handler == nil {
			return fmt.Errorf(`its "hooks.%s" is not a list`, entry.Event)
		}
		d.set(handler, "type", hujson.String("command"))
		d.set(handler, "command", quoted(command))
		if entry.Timeout > 0 {
			d.set(handler, "timeout", hujson.Int(int64(entry.Timeout)))
		}
	}
	ours := d.ours()
	for i, h := range slices.Backward(ours) {
		if slices.ContainsFunc(ours[:i], func(earlier installed) bool { return earlier.Event == h.Event }) {
			d.drop(h.HookSlot)
		}
	}
	return nil
}

// quoted leaves > and & as they are, where hujson.String would escape them.
func quoted(s string) hujson.Literal {
	return hujson.Literal(strings.NewReplacer(`\\`, `\\`, `\u003e`, ">", `\u0026`, "&").Replace(string(hujson.String(s))))
}

func (d *document) addHandler(event string) *hujson.Object {
	events, _ := valueOf(d.root, "hooks").(*hujson.Object)
	if events == nil {
		events = addMember(d.style, d.root, settingDepth, "hooks", new(hujson.Object))
	}
	if valueOf(events, event) == nil {
		addMember(d.style, events, eventDepth, event, new(hujson.Array))
	}
	groups, ok := valueOf(events, event).(*hujson.Array)
	if !ok {
		return nil
	}
	handlers := addMember(d.style, addObject(d.style, groups, groupDepth), groupFieldDepth, "hooks", new(hujson.Array))
	return addObject(d.style, handlers, handlerDepth)
}

func (d *document) set(handler *hujson.Object, name string, value hujson.Literal) {
	if at := indexOf(handler, name); at < 0 {
		addMember(d.style, handler, handlerFieldDepth, name, value)
	} else if textOf(handler.Members[at].Value.Value) != value.String() {
		handler.Members[at].Value.Value = value
	}
}

// untouched reports whether the document has nothing that install wrote.
func (d *document) untouched() bool {
	_, ours := d.statusLine()
	return !ours && len(d.ours()) == 0
}

func (d *document) remove() {
	d.removeStatusLine()
	for _, h := range slices.Backward(d.ours()) {
		d.drop(h.HookSlot)
	}
}

// drop takes out a handler, and whatever held only that.
func (d *document) drop(slot agent.HookSlot) {
	events := valueOf(d.root, "hooks").(*hujson.Object)
	groups := valueOf(events, slot.Event)
	handlers := valueOf(elementsOf(groups)[slot.Group].Value, "hooks")
	for _, level := range []struct {
		container hujson.ValueTrimmed
		at        int
	}{{handlers, slot.Index}, {groups, slot.Group}, {events, indexOf(events, slot.Event)}, {d.root, indexOf(d.root, "hooks")}} {
		if removeItem(level.container, level.at); !hollow(level.container) {
			return
		}
	}
}
