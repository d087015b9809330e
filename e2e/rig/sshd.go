package rig

import (
	"fmt"
	"io"
	"net"
	"os"
	"sync"

	"github.com/flocktop/flocktop/internal/sandbox"
)

// Link is the network between ssh and the story's machine.
type Link struct {
	mu   sync.Mutex
	cut  bool
	open []net.Conn
}

// ServeSSH starts Debian's sshd, and sets the user up so that `ssh NAME` logs in to the story's machine with a key.
// It goes by way of a jump host, which the same server plays. A login gets sshd's own bare environment.
func (w *World) ServeSSH(name string) *Link {
	w.Helper()
	const sshd, dir, port = "/usr/sbin/sshd", sandbox.Home + "/.ssh", "2222"
	const address = "127.0.0.1:" + port
	w.Need(sshd, "openssh-server")
	w.WriteFile(dir+"/banner", "Authorised use only\n")
	for _, key := range []string{"/id_ed25519", "/host_key"} {
		w.Run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", dir+key)
	}
	w.WriteFile(dir+"/sshd_config", fmt.Sprintf(
		"ListenAddress %s\nHostKey %[2]s/host_key\nAuthorizedKeysFile %[2]s/id_ed25519.pub\nBanner %[2]s/banner\nPidFile none\nStrictModes no\n", address, dir))
	server := sandbox.Exec(w.Context(), sshd, "-D", "-f", dir+"/sshd_config", "-E", dir+"/log")
	w.Must(server.Start())
	w.Cleanup(func() {
		_ = server.Wait() // it is killed
		if log, _ := os.ReadFile(dir + "/log"); w.Failed() {
			w.Logf("sshd:\n%s", log)
		}
	})
	w.Until(func() error {
		conn, err := net.Dial("tcp", address)
		if err == nil {
			conn.Close()
		}
		return err
	})

	entrance, err := net.Listen("tcp", "127.0.0.1:0")
	w.Must(err)
	w.Cleanup(func() { entrance.Close() })
	link := new(Link)
	go link.relay(entrance, address)
	w.WriteFile(dir+"/known_hosts", name+" "+w.Run("cat", dir+"/host_key.pub")+"\n")
	w.WriteFile(dir+"/config", fmt.Sprintf(
		"HostName 127.0.0.1\nHostKeyAlias %s\nKexAlgorithms curve25519-sha256\nHost gate\nPort %d\nHost %[1]s\nPort %[3]s\nProxyJump gate\n",
		name, entrance.Addr().(*net.TCPAddr).Port, port))
	return link
}

func (l *Link) relay(entrance net.Listener, address string) {
	for {
		near, err := entrance.Accept()
		if err != nil {
			return
		}
		far, err := net.Dial("tcp", address)
		if err != nil {
			near.Close()
			continue
		}
		l.mu.Lock()
		if l.open = append(l.open, near, far); l.cut {
			l.closeAll()
		}
		l.mu.Unlock()
		for _, ends := range [][2]net.Conn{{near, far}, {far, near}} {
			go func() {
				_, _ = io.Copy(ends[0], ends[1])
				ends[0].Close()
			}()
		}
	}
}

func (l *Link) closeAll() {
	for _, conn := range l.open {
		conn.Close()
	}
	l.open = nil
}

// Cut breaks every connection, and each new one until Mend.
func (l *Link) Cut() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.cut = true
	l.closeAll()
}

// Mend lets connections through again.
func (l *Link) Mend() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.cut = false
}
