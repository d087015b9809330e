package terminal

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

// The few MessagePack types that a call with strings needs.
const (
	packArray = 0x90 // plus the length
	packShort = 0xa0 // a string, plus the length
	packNil   = 0xc0
	packStr8  = 0xd9
	packStr32 = 0xdb
)

// runLua runs code that takes strings and returns one, over Neovim's RPC socket.
func runLua(ctx context.Context, socket, code string, args ...string) (result string, err error) {
	request := appendPacked([]byte{packArray + 4, 0, 1}, "nvim_exec_lua")                         // a request, number 1
	request = append(appendPacked(append(request, packArray+2), code), packArray+byte(len(args))) //nolint:gosec // two at most
	for _, arg := range args {
		request = appendPacked(request, arg)
	}
	err = exchange(ctx, socket, request, func(r *bufio.Reader) (err error) {
		result, err = readLuaAnswer(r)
		return err
	})
	return result, err
}

func appendPacked(to []byte, s string) []byte {
	return append(binary.BigEndian.AppendUint32(append(to, packStr32), uint32(len(s))), s...) //nolint:gosec // far below 4 GB
}

var errNotRPC = errors.New("the answer is not one of Neovim's")

// readLuaAnswer reads [1, 1, nil, result] or [1, 1, [kind, message], nil].
func readLuaAnswer(r *bufio.Reader) (string, error) {
	var head [4]byte
	if _, err := io.ReadFull(r, head[:]); err != nil {
		return "", err
	}
	switch head {
	case [4]byte{packArray + 4, 1, 1, packNil}:
		return readPacked(r)
	case [4]byte{packArray + 4, 1, 1, packArray + 2}:
		_, _ = r.Discard(1)
		message, _ := readPacked(r)
		return "", fmt.Errorf("neovim: %s", message)
	}
	return "", errNotRPC
}

func readPacked(r *bufio.Reader) (string, error) {
	tag, err := r.ReadByte()
	var length int64
	switch {
	case err != nil:
		return "", err
	case tag&0xe0 == packShort:
		length = int64(tag - packShort)
	case tag >= packStr8 && tag <= packStr32:
		for range 1 << (tag - packStr8) {
			b, err := r.ReadByte()
			if err != nil {
				return "", err
			}
			length = length<<8 | int64(b)
		}
	default:
		return "", errNotRPC
	}
	data, err := io.ReadAll(io.LimitReader(r, length))
	if err == nil && int64(len(data)) < length {
		err = io.ErrUnexpectedEOF
	}
	return string(data), err
}
