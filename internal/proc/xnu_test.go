package proc

import (
	"bytes"
	"encoding/binary"
	"unsafe"
)

// These mirror xnu's structs field by field, and leave the offsets to the compiler, whose
// rules on a 64-bit machine are those of C. They share no number with the decoder.

func bytesOf[T any](value T) []byte {
	return bytes.Clone(unsafe.Slice((*byte)(unsafe.Pointer(&value)), unsafe.Sizeof(value)))
}

type (
	pointer  = uint64
	cTimeval struct {
		sec  int64
		usec int32
	}
)

// bsd/sys/proc.h
type cExternProc struct {
	starttime cTimeval
	_, _      pointer // p_vmspace, p_sigacts
	flag      int32
	stat      int8
	pid       int32
	_, _      int32       // p_oppid, p_dupfd
	_, _      pointer     // user_stack, exit_thread
	_         [5]int32    // p_debugger to p_pctcpu
	_, _      pointer     // p_wchan, p_wmesg
	_, _      uint32      // p_swtime, p_slptime
	_         [3]cTimeval // p_realtimer, p_rtime
	_, _, _   uint64      // p_uticks, p_sticks, p_iticks
	_         int32       // p_traceflag
	_         pointer     // p_tracep
	_         int32       // p_siglist
	_         pointer     // p_textvp
	_         [4]int32    // p_holdcnt to p_sigcatch
	_, _, _   uint8       // p_priority, p_usrpri, p_nice
	comm      [16 + 1]byte
	_, _      pointer // p_pgrp, p_addr
	_, _      uint16  // p_xstat, p_acflag
	_         pointer // p_ru
}

// bsd/sys/sysctl.h
type cKinfoProc struct {
	cExternProc
	_, _ pointer  // e_paddr, e_sess
	_    struct { // e_pcred
		_ [72]byte
		_ pointer
		_ [5]uint32
	}
	ucred struct {
		_   int32 // cr_ref
		uid uint32
		_   int16 // cr_ngroups
		_   [16]uint32
	}
	_ struct { // e_vm
		_ int32
		_ pointer
		_ [5]int32
		_ [3]pointer
	}
	ppid, pgid  int32
	_           int16 // e_jobc
	tdev, tpgid int32
	_           pointer  // e_tsess
	_           [8]byte  // e_wmesg
	_           int32    // e_xsize
	_, _, _     int16    // e_xrssize, e_xccount, e_xswrss
	_           int32    // e_flag
	_           [12]byte // e_login
	_           [4]int32 // e_spare
}

// bsd/sys/proc_info.h
type (
	cTaskInfo struct {
		virtual, resident, user, system uint64
		_, _                            uint64    // pti_threads_user, pti_threads_system
		_                               [12]int32 // pti_policy to pti_priority
	}
	cFDInfo   struct{ fd, kind int32 }
	cFileInfo struct {
		_, _ uint32 // fi_openflags, fi_status
		_    int64  // fi_offset
		_, _ int32  // fi_type, fi_guardflags
	}
	cVinfoStat struct {
		_    uint32    // vst_dev
		_, _ uint16    // vst_mode, vst_nlink
		_    uint64    // vst_ino
		_, _ uint32    // vst_uid, vst_gid
		_    [10]int64 // four times, vst_size, vst_blocks
		_    [4]uint32 // vst_blksize to vst_rdev
		_    [2]int64  // vst_qspare
	}
	cVnodePath struct {
		_    cVinfoStat
		_, _ int32    // vi_type, vi_pad
		_    [2]int32 // vi_fsid
		path [1024]byte
	}
	cVnodePathInfo struct{ cdir, rdir cVnodePath }
	cFileWithPath  struct {
		_ cFileInfo
		cVnodePath
	}
	cSockbuf struct {
		_ [5]uint32
		_ [2]int16
	}
	cInSockInfo struct {
		fport, lport int32
		_            uint64    // insi_gencnt
		_, _         uint32    // insi_flags, insi_flow
		_, _         uint8     // insi_vflag, insi_ip_ttl
		_            uint32    // rfu_1
		_, _         [4]uint32 // insi_faddr, insi_laddr
		_            uint8     // insi_v4
		_            struct {  // insi_v6
			_    uint8
			_    int32
			_, _ int16
		}
	}
	cTCPSockInfo struct {
		cInSockInfo
		state int32
		_     [4 + 3]int32 // tcpsi_timer to rfu_1
		_     uint64       // tcpsi_tp
	}
	cUnSockInfo struct { // the largest member of the union
		_, _ uint64
		_, _ [255]byte // SOCK_MAXADDRLEN
	}
	cSocketFDInfo struct {
		_       cFileInfo
		_       cVinfoStat
		_, _    uint64   // soi_so, soi_pcb
		_, _, _ int32    // soi_type, soi_protocol, soi_family
		_       [8]int16 // soi_options to soi_error
		_       uint32   // soi_oobmark
		_, _    cSockbuf
		kind    int32
		_       uint32 // rfu_1
		tcp     cTCPSockInfo
		_       [unsafe.Sizeof(cUnSockInfo{}) - unsafe.Sizeof(cTCPSockInfo{})]byte
	}
)

// osfmk/mach/vm_statistics.h
type cVMStatistics struct {
	free, active, inactive, wire               uint32
	_                                          [9]uint64 // zero_fill_count to purges
	purgeable, speculative                     uint32
	_                                          [4]uint64 // decompressions to swapouts
	compressor, throttled, external, anonymous uint32
	_                                          uint64
}

func cPath(path string) (v cVnodePath) {
	copy(v.path[:], path)
	return v
}

func cSocket(kind, state int32, port uint16) []byte {
	swapped := int32(port>>8 | port<<8) // it is in the network's order
	return bytesOf(cSocketFDInfo{kind: kind, tcp: cTCPSockInfo{cInSockInfo: cInSockInfo{fport: 77, lport: swapped}, state: state}})
}

// cProcargs lays out kern.procargs2. strings is argv and the environment.
func cProcargs(argc int, path, strings string) []byte {
	raw := append([]byte(path), 0)
	for len(raw)%8 != 0 {
		raw = append(raw, 0)
	}
	return append(binary.LittleEndian.AppendUint32(nil, uint32(argc)), append(raw, strings...)...)
}
