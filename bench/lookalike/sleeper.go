//go:build linux

package lookalike

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// Install puts a sleeper at path, unless one is there.
func Install(path string) error {
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	program, err := sleeper()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, program, 0o700)
}

// sleeper returns a program that ignores its arguments and sleeps for ever.
// sleep(1) would reject the arguments. A Go program has several threads, each of which htop would have to read.
func sleeper() ([]byte, error) {
	var machine elf.Machine
	var code []byte
	switch runtime.GOARCH {
	case "amd64":
		machine, code = elf.EM_X86_64, []byte{
			0x6a, 34, // push SYS_pause
			0x58,       // pop rax
			0x0f, 0x05, // syscall
			0xeb, 0xf9, // jmp to the start
		}
	case "arm64":
		// There is no pause here. A program starts with zeroed registers, which make this ppoll wait on nothing.
		machine, code = elf.EM_AARCH64, []byte{
			0x00, 0x00, 0x80, 0xd2, // mov x0, 0
			0x28, 0x09, 0x80, 0xd2, // mov x8, SYS_ppoll
			0x01, 0x00, 0x00, 0xd4, // svc 0
			0xfd, 0xff, 0xff, 0x17, // b to the start
		}
	default:
		return nil, fmt.Errorf("look-alike processes need amd64 or arm64, not %s", runtime.GOARCH)
	}

	const loadAddress, largestPage = 1 << 20, 1 << 16
	headerSize, segmentSize := uint16(binary.Size(elf.Header64{})), uint16(binary.Size(elf.Prog64{}))
	codeOffset := uint64(headerSize + segmentSize)
	size := codeOffset + uint64(len(code))
	header := elf.Header64{
		Ident: [elf.EI_NIDENT]byte{0x7f, 'E', 'L', 'F', byte(elf.ELFCLASS64), byte(elf.ELFDATA2LSB), byte(elf.EV_CURRENT)},
		Type:  uint16(elf.ET_EXEC), Machine: uint16(machine), Version: uint32(elf.EV_CURRENT),
		Entry: loadAddress + codeOffset, Ehsize: headerSize, Phoff: uint64(headerSize), Phentsize: segmentSize, Phnum: 1,
	}
	segment := elf.Prog64{
		Type: uint32(elf.PT_LOAD), Flags: uint32(elf.PF_R | elf.PF_X),
		Vaddr: loadAddress, Filesz: size, Memsz: size, Align: largestPage,
	}
	var file bytes.Buffer
	err := errors.Join(binary.Write(&file, binary.LittleEndian, header), binary.Write(&file, binary.LittleEndian, segment))
	return append(file.Bytes(), code...), err
}
