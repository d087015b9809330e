package text

import (
	"encoding/binary"
	"unicode/utf16"
)

// FromUTF16 decodes what programs on Windows write. A byte-order mark stays, as U+FEFF.
func FromUTF16(data []byte, order binary.ByteOrder) string {
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = order.Uint16(data[2*i:])
	}
	return string(utf16.Decode(units))
}
