package stream

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/text"
)

// WSLPrefix begins the name of a distribution, as a host.
const WSLPrefix = "wsl-"

// RunningWSL is the Discoverer of the WSL distributions that run now. It starts none.
func RunningWSL(ctx context.Context) ([]Host, error) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	listing, err := exec.CommandContext(ctx, "wsl.exe", "--list", "--running", "--quiet").Output()
	if _, exited := errors.AsType[*exec.ExitError](err); exited && ctx.Err() == nil { // some versions fail when none runs
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("list the distributions of WSL: %w", err)
	}
	return distributions(listing), nil
}

func distributions(listing []byte) (hosts []Host) {
	for line := range strings.Lines(decodeConsole(listing)) {
		distribution := strings.TrimSpace(line)
		// A sentence, such as that none runs, is no name.
		if name := WSLPrefix + distribution; distribution != "" && board.CheckHostName(name) == nil && !isUtility(distribution) {
			command := []string{"wsl.exe", "--distribution", distribution, "--exec", "sh", "-c", onUsualPaths, "flocktop"}
			hosts = append(hosts, Host{Name: name, Command: command, Terminal: command})
		}
	}
	return hosts
}

// isUtility reports whether a distribution is the engine of a container tool.
func isUtility(distribution string) bool {
	return strings.HasPrefix(distribution, "docker-desktop") || strings.HasPrefix(distribution, "rancher-desktop") || strings.HasPrefix(distribution, "podman-")
}

// decodeConsole reads what wsl.exe itself prints: UTF-16LE, unless WSL_UTF8 is set. Other text has no zero bytes.
func decodeConsole(data []byte) string {
	said := string(data)
	if strings.Contains(said, "\x00") {
		said = text.FromUTF16(data, binary.LittleEndian)
	}
	return strings.TrimPrefix(said, "\ufeff")
}
