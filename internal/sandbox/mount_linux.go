package sandbox

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
)

// mountPrivateFiles gives the sandbox its own /proc, /tmp and user database.
// All of /tmp is replaced because agents keep sockets there whatever TMPDIR says.
func mountPrivateFiles(share []string) error {
	if err := mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE); err != nil {
		return err
	}
	if err := mount("proc", "/proc", "proc", unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOEXEC); err != nil {
		return err
	}
	// The descriptor still reaches the real /tmp once that is covered.
	outside, err := os.Open("/tmp")
	if err != nil {
		return err
	}
	defer outside.Close()
	if err := mount("tmpfs", "/tmp", "tmpfs", unix.MS_NOSUID|unix.MS_NODEV); err != nil {
		return err
	}
	for _, dir := range []string{Home, tempDir, runtimeDir} {
		if err := os.Mkdir(dir, 0o700); err != nil {
			return err
		}
	}
	for _, path := range share {
		if name, hidden := strings.CutPrefix(path, "/tmp/"); hidden {
			if err := bind(fmt.Sprintf("/proc/self/fd/%d/%s", outside.Fd(), name), path); err != nil {
				return fmt.Errorf("share %s: %w", path, err)
			}
		}
	}
	return replaceUserDatabase()
}

// replaceUserDatabase keeps a program that ignores HOME from finding the home of the real user with the same uid,
// and sshd from giving a terminal to a group that does not exist here.
func replaceUserDatabase() error {
	for name, entry := range map[string]string{
		"passwd": fmt.Sprintf("user:x:%d:%d::%s:/bin/bash\n", userID, userID, Home),
		"group":  fmt.Sprintf("user:x:%d:\n", userID),
	} {
		path := filepath.Join(runtimeDir, name)
		if err := os.WriteFile(path, []byte(entry), 0o600); err != nil {
			return err
		}
		if err := mount(path, "/etc/"+name, "", unix.MS_BIND); err != nil {
			return err
		}
	}
	return nil
}

func bind(source, target string) error {
	info, err := os.Stat(source)
	if err != nil {
		return err
	}
	if existing, err := os.Stat(target); err == nil && os.SameFile(existing, info) {
		return nil // it lies in a folder that is shared already
	}
	if err := makeMountPoint(target, info.IsDir()); err != nil {
		return err
	}
	return mount(source, target, "", unix.MS_BIND|unix.MS_REC)
}

func makeMountPoint(path string, isDir bool) error {
	if isDir {
		return os.MkdirAll(path, 0o700)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDONLY, 0o600)
	if err != nil {
		return err
	}
	return file.Close()
}

func mount(source, target, kind string, flags uintptr) error {
	if err := unix.Mount(source, target, kind, flags, ""); err != nil {
		return fmt.Errorf("mount %s: %w", target, err)
	}
	return nil
}
