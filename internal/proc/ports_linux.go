package proc

import (
	"encoding/binary"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// Ports searches a process's descriptors once for each set of listeners.
func (l *linux) Ports(ids []ID) (map[ID][]int, error) {
	current, err := l.readListeners()
	if err != nil {
		return nil, fmt.Errorf("cannot read listening ports: %w", err)
	}
	const remembered = 4096 // processes, most of them long gone
	if l.ports == nil || len(l.ports) > remembered || !maps.Equal(current, l.listeners) {
		l.listeners, l.ports = current, map[ID][]int{}
	}
	result := make(map[ID][]int, len(ids))
	for _, id := range ids {
		if l.ports[id] == nil {
			l.ports[id] = l.portsOf(id.PID)
		}
		if ports := l.ports[id]; ports != nil {
			result[id] = ports
		}
	}
	return result, nil
}

func (l *linux) portsOf(pid int) []int {
	ports := []int{}
	if len(l.listeners) == 0 {
		return ports
	}
	targets, err := l.descriptors(pid)
	if err != nil {
		return nil
	}
	for _, target := range targets {
		if socket, ok := strings.CutPrefix(target, "socket:["); ok {
			inode, _ := strconv.ParseUint(strings.TrimSuffix(socket, "]"), 10, 64)
			if port, listens := l.listeners[inode]; listens {
				ports = append(ports, port)
			}
		}
	}
	slices.Sort(ports)
	return slices.Compact(ports)
}

// readListeners asks sock_diag, which costs a hundredth of reading /proc/net/tcp.
func (l *linux) readListeners() (listeners, error) {
	found := listeners{}
	if l.diagnose(found) == nil {
		return found, nil
	}
	table, err := os.ReadFile("/proc/net/tcp")
	if err != nil {
		return nil, err
	}
	found.addTable(table)
	table, _ = os.ReadFile("/proc/net/tcp6") // absent without IPv6
	found.addTable(table)
	return found, nil
}

func (l *linux) diagnose(found listeners) error {
	socket, err := unix.Socket(unix.AF_NETLINK, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, unix.NETLINK_SOCK_DIAG)
	if err != nil {
		return err
	}
	defer func() { _ = unix.Close(socket) }()
	for _, family := range []byte{unix.AF_INET, unix.AF_INET6} {
		if _, err := unix.Write(socket, diagRequest(family)); err != nil {
			return err
		}
		for done := false; !done; {
			n, err := unix.Read(socket, l.buffer)
			if err != nil {
				return err
			}
			if done, err = found.addDiag(l.buffer[:n]); err != nil {
				return err
			}
		}
	}
	return nil
}

// diagRequest is an nlmsghdr and an inet_diag_req_v2 that ask for all TCP listeners.
func diagRequest(family byte) []byte {
	const size, tcpListen = 72, 10
	request := make([]byte, size)
	binary.NativeEndian.PutUint32(request, size)
	binary.NativeEndian.PutUint16(request[4:], unix.SOCK_DIAG_BY_FAMILY)
	binary.NativeEndian.PutUint16(request[6:], unix.NLM_F_REQUEST|unix.NLM_F_DUMP)
	request[16], request[17] = family, unix.IPPROTO_TCP
	binary.NativeEndian.PutUint32(request[20:], 1<<tcpListen)
	return request
}
