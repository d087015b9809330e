package web

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"
)

// dial opens a connection, and sends some of a request.
func (s *site) dial(sent string) net.Conn {
	s.Helper()
	conn, err := net.DialTCP("tcp", nil, s.entrance.address)
	s.must(err)
	s.Cleanup(func() { conn.Close() })
	s.must(conn.SetDeadline(time.Now().Add(patience)))
	_, err = io.WriteString(conn, sent)
	s.must(err)
	return conn
}

func (s *site) head(route string) string {
	return fmt.Sprintf("%s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n", route, s.Token)
}

// rest reads until the server closes the connection.
func (s *site) rest(conn net.Conn) string {
	s.Helper()
	content, err := io.ReadAll(conn)
	s.must(err)
	return string(content)
}

func (s *site) streamStatus() int {
	s.Helper()
	response, err := s.open(s.Context(), "GET /api/events", "", s.bearing())
	s.must(err)
	defer response.Body.Close()
	return response.StatusCode
}

func TestSizesAreBounded(t *testing.T) {
	s := newSite(t, func(s *site) { s.limits.bodyBytes = 100 })
	send := func(length int) reply {
		return s.ask("POST "+ofSession(idler)+"/send", `{"message":"`+strings.Repeat("a", length-len(`{"message":""}`))+`"}`)
	}
	s.expect("one byte more", send(101), "413 too_large", "at most 100 bytes")
	if deeds := s.done(); deeds != "" {
		t.Errorf("it did this: %s", deeds)
	}
	s.expect("at the limit", send(100), "200")
	s.expect("headers", s.bare("GET /api.js", "", header{"Cookie": strings.Repeat("a", 2*s.limits.headerBytes)}), "431")
}

func TestConnectionsAreBounded(t *testing.T) {
	s := newSite(t, func(s *site) { s.limits.connections, s.limits.request = 2, time.Hour })
	held := []net.Conn{s.dial(""), s.dial(""), s.dial(""), s.dial("")}
	if got := s.rest(s.dial("")); got != "" {
		t.Errorf("at twice the limit it said %q", got)
	}
	_, err := io.WriteString(held[2], s.head("GET /api/board")+"\r\n")
	s.must(err)
	if got := s.rest(held[2]); !strings.HasPrefix(got, "HTTP/1.1 503") || !strings.Contains(got, "2 connections are open") {
		t.Errorf("past the limit it said %q", got)
	}
	for _, conn := range held {
		conn.Close()
	}
	s.until("there is room again", func() bool {
		response, err := s.open(t.Context(), "GET /api/board", "", s.bearing())
		return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
	})
}

func TestSlowRequestsAreCutOff(t *testing.T) {
	s := newSite(t, func(s *site) { s.limits.request = time.Second })
	silent, inHeaders := s.dial(""), s.dial("GET / HTTP/1.1\r\n")
	inBody := s.dial(s.head("POST "+ofSession(idler)+"/stop") + "Content-Length: 2\r\n\r\n{")
	for _, conn := range []net.Conn{silent, inHeaders, inBody} {
		if got := s.rest(conn); strings.Contains(got, "200 OK") {
			t.Errorf("it said %q", got)
		}
	}
	if deeds := s.done(); deeds != "" {
		t.Errorf("it did this: %s", deeds)
	}
}

func TestAStrangerKeepsNoConnection(t *testing.T) {
	s := newSite(t)
	if got := s.rest(s.dial("GET /api/board HTTP/1.1\r\nHost: localhost\r\n\r\n")); !strings.HasPrefix(got, "HTTP/1.1 401") {
		t.Errorf("it said %q", got)
	}
}

func TestStreamsAreBounded(t *testing.T) {
	s := newSite(t, func(s *site) { s.limits.streams = 1 })
	first := s.openTab()
	s.expect("a second page", s.ask("GET /api/events", ""), "503 busy", "1 pages are open")
	first.Close()
	s.until("there is room again", func() bool { return s.streamStatus() == http.StatusOK })
}

func TestAStreamThatIsNotReadIsClosed(t *testing.T) {
	s := newSite(t, func(s *site) { s.limits.streams, s.limits.write = 1, 2*time.Second })
	_, err := s.dial(s.head("GET /api/events") + "\r\n").Read(make([]byte, 1))
	s.must(err)
	s.until("its place is free", func() bool {
		b := smallBoard()
		b.Sessions[0].Title = strings.Repeat(NewToken(), 10_000)
		s.publish(b)
		return s.streamStatus() == http.StatusOK
	})
}

func TestAnActionIsFinishedWhateverBecomesOfItsClient(t *testing.T) {
	began, release, ended := make(chan struct{}), make(chan struct{}), make(chan error, 1)
	s := newSite(t, func(s *site) {
		s.limits.actions, s.limits.queue = 1, time.Second
		s.outcome = func(ctx context.Context) error {
			close(began)
			<-release
			ended <- ctx.Err()
			return nil
		}
	})
	conn := s.dial(s.head("POST "+ofSession(idler)+"/stop") + "\r\n")
	<-began
	conn.Close()
	s.expect("a second action", s.ask("POST "+ofSession(asker)+"/stop", ""), "503 busy", "1 actions are under way")

	page := s.dial(s.head("GET /api/events") + "Connection: close\r\n\r\n")
	_, err := page.Read(make([]byte, 1))
	s.must(err)
	s.stop()
	s.rest(page)
	select {
	case <-s.served:
		t.Error("the server did not wait for the action")
	default:
	}
	close(release)
	if err := <-ended; err != nil {
		t.Errorf("the action was told to stop: %v", err)
	}
}
