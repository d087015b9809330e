package model

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
)

// content is the body of a message in either API: a string, or a list of parts.
type content string

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] == '"' || data[0] == 'n' {
		return json.Unmarshal(data, (*string)(c))
	}
	var parts []struct {
		Text      string `json:"text"`
		Encrypted string `json:"encrypted_content"` // how Codex hands a subagent its task
	}
	if err := json.Unmarshal(data, &parts); err != nil {
		return err
	}
	var text strings.Builder
	for _, part := range parts {
		text.WriteString(part.Text + part.Encrypted + "\n")
	}
	*c = content(text.String())
	return nil
}

// readRequest reads to the end of the body: only then does the server notice a client that hangs up.
func readRequest[T any](r *http.Request) (request T, err error) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return request, err
	}
	err = json.Unmarshal(body, &request)
	return request, err
}

// encode is for this package's own types, all of which have a JSON form.
func encode[T any](value T) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}

// sendEvent writes one server-sent event. If the agent has hung up, the request's context tells.
func sendEvent(w http.ResponseWriter, name, data string) {
	fmt.Fprintf(w, "event: %s\ndata: %s\n\n", name, data)
	_ = http.NewResponseController(w).Flush()
}

type apiError struct {
	Type    string `json:"type"`
	Message string `json:"message"`
}

// Failure is the message of every scripted error.
const Failure = "The scripted model refused."

func sendError(w http.ResponseWriter, status int, kind string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	fmt.Fprint(w, encode(struct {
		Type  string   `json:"type"`
		Error apiError `json:"error"`
	}{"error", apiError{kind, Failure}}))
}
