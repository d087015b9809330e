package bustest

import (
	"net"
	"sync"
	"sync/atomic"
)

// Cable carries connections to a server, and can be cut or made to hang.
type Cable struct {
	net.Listener
	// Up and Down count the bytes to and from the server.
	Up, Down atomic.Int64

	flowing sync.RWMutex
	mu      sync.Mutex
	cut     bool
	ends    []net.Conn
}

// NewCable listens on loopback, and leads to an address.
func NewCable(to string) (*Cable, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	c := &Cable{Listener: listener}
	go func() {
		for client, err := c.Accept(); err == nil; client, err = c.Accept() {
			c.join(client, to)
		}
	}()
	return c, nil
}

func (c *Cable) join(client net.Conn, to string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.cut {
		client.Close()
		return
	}
	server, err := net.Dial("tcp", to)
	if err != nil {
		client.Close()
		return
	}
	c.ends = append(c.ends, client, server)
	go c.carry(client, server, &c.Up)
	go c.carry(server, client, &c.Down)
}

func (c *Cable) carry(from, to net.Conn, count *atomic.Int64) {
	defer from.Close()
	defer to.Close()
	data := make([]byte, 32<<10)
	for n, err := from.Read(data); err == nil; n, err = from.Read(data) {
		count.Add(int64(n))
		c.flowing.RLock()
		c.flowing.RUnlock() //nolint:staticcheck // only waits for a hang to end
		if _, err := to.Write(data[:n]); err != nil {
			return
		}
	}
}

// Hang holds back all that is sent, until release is called.
func (c *Cable) Hang() (release func()) {
	c.flowing.Lock()
	return sync.OnceFunc(c.flowing.Unlock)
}

// Cut breaks every connection, and lets no new one through until Mend.
func (c *Cable) Cut() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, end := range c.ends {
		end.Close()
	}
	c.cut, c.ends = true, nil
}

// Mend lets connections through again.
func (c *Cable) Mend() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.cut = false
}
