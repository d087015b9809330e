package notify

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"syscall"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// longestPause bounds what a service may ask for, lest one odd answer silence it for good.
const longestPause = time.Hour

// post sends JSON. The address is a secret, host and all, so no error repeats
// it, nor anything that the server said.
func post(ctx context.Context, address, token string, body any) error {
	data, err := json.Marshal(body, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(data))
	if err != nil {
		return errors.New("the URL is not valid")
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "flocktop")
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	client := http.Client{
		Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true},
		// A redirect would drop the body and pass for a success, or carry it to another host.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	response, err := client.Do(request)
	if err != nil {
		return unreachable(err)
	}
	defer response.Body.Close()

	status := response.StatusCode
	if status/100 == 2 {
		return nil
	}
	err = errors.New(join(" ", "the server answered", strconv.Itoa(status), http.StatusText(status)))
	if status == http.StatusTooManyRequests || status == http.StatusRequestTimeout || status/100 == 5 {
		return &passingError{err, pauseAskedBy(response)}
	}
	return err
}

func unreachable(err error) error {
	if _, bad := errors.AsType[*tls.CertificateVerificationError](err); bad {
		return errors.New("the server's certificate is not trusted")
	}
	why := "the connection failed"
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		why = "its name could not be looked up"
	} else if errno, ok := errors.AsType[syscall.Errno](err); ok {
		why = errno.Error()
	} else if errors.Is(err, context.DeadlineExceeded) {
		why = "no answer in time"
	}
	return &passingError{error: fmt.Errorf("cannot reach the server: %s", why)}
}

// pauseAskedBy reads Retry-After, as seconds or a date, and Discord's retry_after. It is 0 if there is none.
func pauseAskedBy(response *http.Response) time.Duration {
	header := response.Header.Get("Retry-After")
	seconds, _ := strconv.ParseFloat(header, 64)
	if at, err := http.ParseTime(header); err == nil {
		seconds = time.Until(at).Seconds()
	}
	var body struct {
		Seconds float64 `json:"retry_after"`
	}
	_ = json.UnmarshalRead(io.LimitReader(response.Body, 4096), &body) // most say nothing of the kind
	if seconds = max(seconds, body.Seconds); seconds > 0 {
		return time.Duration(min(seconds, longestPause.Seconds()) * float64(time.Second))
	}
	return 0
}
