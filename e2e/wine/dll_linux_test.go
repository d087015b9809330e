package wine

import (
	"debug/pe"
	"encoding/binary"
)

// forwardingDLL returns a library without code, whose one export is another library's function.
// That needs no compiler: an export whose address lies among the exports is the name of the real one.
func forwardingDLL(library, export, target string) []byte {
	const (
		page, block, directorySize = 0x1000, 0x200, 40
		tables                     = page + directorySize
		exportAt                   = tables + 12
	)
	targetAt := exportAt + uint32(len(export)) + 1
	libraryAt := targetAt + uint32(len(target)) + 1

	header := pe.OptionalHeader64{
		Magic: 0x20b, ImageBase: 0x180000000, SectionAlignment: page, FileAlignment: block, SizeOfImage: 2 * page, SizeOfHeaders: block,
		MajorOperatingSystemVersion: 6, MajorSubsystemVersion: 6, Subsystem: pe.IMAGE_SUBSYSTEM_WINDOWS_CUI,
		DllCharacteristics: pe.IMAGE_DLLCHARACTERISTICS_NX_COMPAT, NumberOfRvaAndSizes: 16,
	}
	header.DataDirectory[pe.IMAGE_DIRECTORY_ENTRY_EXPORT] = pe.DataDirectory{VirtualAddress: page, Size: block}
	fill := func(parts ...any) (data []byte) {
		for _, part := range parts {
			data, _ = binary.Append(data, binary.LittleEndian, part)
		}
		return append(data, make([]byte, block-len(data))...)
	}
	return append(fill(
		[60]byte{'M', 'Z'}, uint32(64), []byte("PE\x00\x00"),
		pe.FileHeader{
			Machine: pe.IMAGE_FILE_MACHINE_AMD64, NumberOfSections: 1, SizeOfOptionalHeader: uint16(binary.Size(header)),
			Characteristics: pe.IMAGE_FILE_EXECUTABLE_IMAGE | pe.IMAGE_FILE_LARGE_ADDRESS_AWARE | pe.IMAGE_FILE_DLL,
		},
		header,
		pe.SectionHeader32{
			Name: [8]byte([]byte(".edata\x00\x00")), VirtualSize: block, VirtualAddress: page, SizeOfRawData: block, PointerToRawData: block,
			Characteristics: pe.IMAGE_SCN_CNT_INITIALIZED_DATA | pe.IMAGE_SCN_MEM_READ,
		},
	), fill(
		[10]uint32{3: libraryAt, 1, 1, 1, tables, tables + 4, tables + 8}, // IMAGE_EXPORT_DIRECTORY, with one function and one name
		[3]uint32{targetAt, exportAt, 0},                                  // its address, name and ordinal
		[]byte(export+"\x00"+target+"\x00"+library+"\x00"),
	)...)
}
