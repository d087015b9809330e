package settings

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// style is how a file is laid out, for what is added to look like the rest.
type style struct {
	newline, indent string // both empty for a file on one line
}

func styleOf(data []byte, root *hujson.Object) style {
	s := style{newline: "\n", indent: "  "}
	if bytes.Contains(data, []byte("\r\n")) {
		s.newline = "\r\n"
	}
	if len(root.Members) > 0 {
		if before := root.Members[0].Name.BeforeExtra; bytes.Contains(before, []byte("\n")) {
			line := string(before[bytes.LastIndexByte(before, '\n')+1:])
			s.indent = line[:len(line)-len(strings.TrimLeft(line, " \t"))]
		} else if !bytes.Contains(bytes.TrimSpace(data), []byte("\n")) {
			return style{}
		}
	}
	return s
}

func (s style) line(depth int) string { return s.newline + strings.Repeat(s.indent, depth) }

// item is an object's member or an array's element. The text before it is on
// its head, and its tail has the mark for a trailing comma.
type item struct{ head, tail *hujson.Value }

// itemsOf also returns the text before the closing bracket.
func itemsOf(container hujson.ValueTrimmed) (items []item, closing *hujson.Extra) {
	switch c := container.(type) {
	case *hujson.Object:
		for i := range c.Members {
			items = append(items, item{&c.Members[i].Name, &c.Members[i].Value})
		}
		closing = &c.AfterExtra
	case *hujson.Array:
		for i := range c.Elements {
			items = append(items, item{&c.Elements[i], &c.Elements[i]})
		}
		closing = &c.AfterExtra
	}
	return items, closing
}

// splitComments parts the text between items into its comments and the space after them.
func splitComments(extra hujson.Extra) (comments, space string) {
	comments = strings.TrimRight(string(extra), " \t\r\n")
	return comments, string(extra[len(comments):])
}

// addMember appends to an object whose members are at a depth, and returns the value.
func addMember[V hujson.ValueTrimmed](s style, o *hujson.Object, depth int, name string, value V) V {
	member := hujson.ObjectMember{Name: hujson.Value{Value: hujson.String(name)}, Value: hujson.Value{Value: value}}
	if s.newline != "" {
		member.Value.BeforeExtra = hujson.Extra(" ")
	}
	o.Members = append(o.Members, member)
	s.placeLast(o, depth)
	return value
}

// addObject appends an empty object to an array whose elements are at a depth.
func addObject(s style, a *hujson.Array, depth int) *hujson.Object {
	o := new(hujson.Object)
	a.Elements = append(a.Elements, hujson.Value{Value: o})
	s.placeLast(a, depth)
	return o
}

// placeLast lays out a new last item. A comment that stood at the end stays with the item before it.
func (s style) placeLast(container hujson.ValueTrimmed, depth int) {
	items, closing := itemsOf(container)
	added := items[len(items)-1]
	comments, space := splitComments(*closing)
	added.head.BeforeExtra = hujson.Extra(comments + s.line(depth))
	switch {
	case len(items) == 1:
		space = s.line(depth - 1)
	case items[len(items)-2].tail.AfterExtra != nil:
		added.tail.AfterExtra = hujson.Extra{}
	}
	*closing = hujson.Extra(space)
}

// removeItem undoes an add, and keeps the comments that stood before the item.
func removeItem(container hujson.ValueTrimmed, i int) {
	items, next := itemsOf(container)
	switch trailingComma := items[i].tail.AfterExtra != nil; {
	case i+1 < len(items):
		next = &items[i+1].head.BeforeExtra
	case i > 0 && trailingComma:
		items[i-1].tail.AfterExtra = append(hujson.Extra{}, items[i-1].tail.AfterExtra...)
	case i > 0:
		*next, items[i-1].tail.AfterExtra = slices.Concat(items[i-1].tail.AfterExtra, *next), nil
	}
	kept, space := splitComments(items[i].head.BeforeExtra)
	if kept != "" && !bytes.HasPrefix(bytes.TrimLeft(*next, " \t\r"), []byte("\n")) {
		kept += space // it may end a line comment
	}
	*next = append(hujson.Extra(kept), *next...)

	switch c := container.(type) {
	case *hujson.Object:
		c.Members = slices.Delete(c.Members, i, i+1)
	case *hujson.Array:
		c.Elements = slices.Delete(c.Elements, i, i+1)
	}
}

// hollow reports whether a container holds no item and no comment.
func hollow(container hujson.ValueTrimmed) bool {
	items, closing := itemsOf(container)
	return len(items) == 0 && len(bytes.TrimSpace(*closing)) == 0
}

func nameOf(member hujson.ObjectMember) string { return textOf(member.Name.Value) }

func textOf(value hujson.ValueTrimmed) string {
	if literal, ok := value.(hujson.Literal); ok {
		return literal.String()
	}
	return ""
}

func indexOf(o *hujson.Object, name string) int {
	return slices.IndexFunc(o.Members, func(m hujson.ObjectMember) bool { return nameOf(m) == name })
}

// valueOf returns a member's value, or nil.
func valueOf(container hujson.ValueTrimmed, name string) hujson.ValueTrimmed {
	if o, ok := container.(*hujson.Object); ok && indexOf(o, name) >= 0 {
		return o.Members[indexOf(o, name)].Value.Value
	}
	return nil
}
