package web

import (
	"net/http"

	"github.com/flocktop/flocktop/internal/lang"
	"github.com/flocktop/flocktop/internal/wire"
)

type about struct {
	Schema    int             `json:"schema"`
	Version   string          `json:"version"`
	Language  lang.Language   `json:"language"`
	Languages []lang.Language `json:"languages"`
	ReadOnly  bool            `json:"read_only"`
	Demo      bool            `json:"demo"`
	Home      string          `json:"home"`
}

func (s *server) about(*http.Request) (about, error) {
	return about{wire.Schema, s.Version, s.Language, lang.All(), s.ReadOnly, s.Demo, s.Home}, nil
}

type messages struct {
	Language lang.Language     `json:"language"`
	Messages map[string]string `json:"messages"`
}

func (s *server) messages(r *http.Request) (messages, error) {
	language := lang.Choose(r.URL.Query().Get("lang"), func(string) string { return string(s.Language) })
	return messages{language, language.Messages()}, nil
}
