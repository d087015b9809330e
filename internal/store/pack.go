package store

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"time"
)

// The cache's encoding: the exported fields of a value, in their order and with no names, as only the build that wrote
// them reads them. JSON and gob each take longer to study the types than a look at the machine takes to read the agents.

var errUnpack = errors.New("cannot be decoded")

// pack returns the same bytes for equal values. It takes a pointer, as unpack does.
func pack(from any) ([]byte, error) {
	var p packer
	p.value(reflect.ValueOf(from).Elem())
	return p.data, p.err
}

type packer struct {
	data []byte
	err  error
}

func (p *packer) number(n uint64) { p.data = binary.AppendUvarint(p.data, n) }

func (p *packer) flag(set bool) {
	if p.data = append(p.data, 0); set {
		p.data[len(p.data)-1] = 1
	}
}

func (p *packer) value(v reflect.Value) {
	switch kind := v.Kind(); {
	case kind == reflect.Struct:
		p.fields(v)
	case kind == reflect.String:
		p.number(uint64(v.Len()))
		p.data = append(p.data, v.String()...)
	case kind == reflect.Bool:
		p.flag(v.Bool())
	case v.CanInt():
		p.data = binary.AppendVarint(p.data, v.Int())
	case v.CanUint():
		p.number(v.Uint())
	case v.CanFloat():
		p.number(math.Float64bits(v.Float()))
	case kind == reflect.Array:
		p.elements(v)
	case kind == reflect.Pointer, kind == reflect.Slice, kind == reflect.Map:
		if p.flag(!v.IsNil()); !v.IsNil() {
			p.contents(v)
		}
	default:
		p.err = fmt.Errorf("cannot cache a %v", v.Type())
	}
}

func (p *packer) fields(v reflect.Value) {
	if v.Type() == reflect.TypeFor[time.Time]() {
		t, _ := reflect.TypeAssert[time.Time](v)
		p.data = binary.AppendVarint(p.data, t.Unix())
		p.number(uint64(t.Nanosecond()))
		p.flag(t.Location() == time.UTC)
		return
	}
	eachField(v, p.value)
}

// eachField visits the exported fields, also those of an embedded struct whose own name is not exported.
func eachField(v reflect.Value, visit func(reflect.Value)) {
	for i := range v.NumField() {
		if field := v.Field(i); field.CanInterface() {
			visit(field)
		} else if field.Kind() == reflect.Struct {
			eachField(field, visit)
		}
	}
}

func (p *packer) contents(v reflect.Value) {
	if v.Kind() == reflect.Pointer {
		p.value(v.Elem())
		return
	}
	switch p.number(uint64(v.Len())); {
	case v.Kind() == reflect.Map:
		p.entries(v)
	case v.Type().Elem().Kind() == reflect.Uint8:
		p.data = append(p.data, v.Bytes()...)
	default:
		p.elements(v)
	}
}

func (p *packer) elements(v reflect.Value) {
	for i := range v.Len() {
		p.value(v.Index(i))
	}
}

func (p *packer) entries(v reflect.Value) {
	type entry struct {
		key   []byte
		value reflect.Value
	}
	entries := make([]entry, 0, v.Len())
	for each := v.MapRange(); each.Next(); {
		key := packer{err: p.err}
		key.value(each.Key())
		entries, p.err = append(entries, entry{key.data, each.Value()}), key.err
	}
	slices.SortFunc(entries, func(a, b entry) int { return bytes.Compare(a.key, b.key) })
	for _, e := range entries {
		p.data = append(p.data, e.key...)
		p.value(e.value)
	}
}

// unpack sets the exported fields of what into points to, and leaves the others.
func unpack(data []byte, into any) error {
	u := unpacker{data: data}
	if u.value(reflect.ValueOf(into).Elem()); u.failed || len(u.data) > 0 {
		return errUnpack
	}
	return nil
}

type unpacker struct {
	data   []byte
	failed bool
}

func (u *unpacker) fail() { u.data, u.failed = nil, true }

func (u *unpacker) number() uint64 {
	n, size := binary.Uvarint(u.data)
	if size <= 0 {
		u.fail()
		return 0
	}
	u.data = u.data[size:]
	return n
}

func (u *unpacker) signed() int64 {
	n := u.number()
	return int64(n>>1) ^ -int64(n&1)
}

func (u *unpacker) flag() bool { return u.number() == 1 }

// length is never more than the bytes that are left, so damage cannot ask for much memory.
func (u *unpacker) length() int {
	if n := u.number(); n <= uint64(len(u.data)) {
		return int(n)
	}
	u.fail()
	return 0
}

func (u *unpacker) bytes() (taken []byte) {
	n := u.length()
	taken, u.data = u.data[:n], u.data[n:]
	return taken
}

func (u *unpacker) value(v reflect.Value) {
	switch kind := v.Kind(); {
	case kind == reflect.Struct:
		u.fields(v)
	case kind == reflect.String:
		v.SetString(string(u.bytes()))
	case kind == reflect.Bool:
		v.SetBool(u.flag())
	case v.CanInt():
		v.SetInt(u.signed())
	case v.CanUint():
		v.SetUint(u.number())
	case v.CanFloat():
		v.SetFloat(math.Float64frombits(u.number()))
	case kind == reflect.Array:
		u.elements(v)
	case u.flag():
		u.contents(v)
	default:
		v.SetZero()
	}
}

func (u *unpacker) fields(v reflect.Value) {
	t, isTime := reflect.TypeAssert[*time.Time](v.Addr())
	if !isTime {
		eachField(v, u.value)
	} else if *t = time.Unix(u.signed(), int64(u.number())); u.flag() {
		*t = t.UTC()
	}
}

func (u *unpacker) contents(v reflect.Value) {
	switch {
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		u.value(v.Elem())
	case v.Kind() == reflect.Map:
		u.entries(v)
	case v.Type().Elem().Kind() == reflect.Uint8:
		v.SetBytes(append([]byte{}, u.bytes()...))
	default:
		n := u.length()
		v.Set(reflect.MakeSlice(v.Type(), n, n))
		u.elements(v)
	}
}

func (u *unpacker) elements(v reflect.Value) {
	for i := range v.Len() {
		u.value(v.Index(i))
	}
}

func (u *unpacker) entries(v reflect.Value) {
	n := u.length()
	v.Set(reflect.MakeMapWithSize(v.Type(), n))
	key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
	for range n {
		u.value(key)
		u.value(value)
		v.SetMapIndex(key, value)
	}
}
